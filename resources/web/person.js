// Hears the person. The page never gets their events: each becomes a change of input on the next tick.

const OUR_KEYS = { F5: "again", F6: "swap", F7: "better", F8: "same" };
const REAL_EVENTS = `keydown keyup keypress click auxclick dblclick contextmenu wheel mousedown mouseup mousemove mouseover
  mouseout mouseenter mouseleave pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave
  pointercancel touchstart touchmove touchend pointerlockchange pointerlockerror`.split(/\s+/);

const person = { isPlaying: false, waiting: [], down: new Set(), at: null, by: null, turn: 0, messages: [], label: null };

function press(name, isDown) {
  if (person.down.has(name) === isDown) return;
  if (isDown) person.down.add(name);
  else person.down.delete(name);
  person.waiting.push({ name, strength: Number(isDown) });
}

function tap(name) {
  press(name, true);
  press(name, false);
}

function releaseAll() {
  for (const name of person.down) press(name, false);
}

function hearKey(event) {
  const isDown = event.type === "keydown";
  if (start.by_hand && event.code in OUR_KEYS) {
    const isPress = person.isPlaying && isDown && !event.repeat;
    if (isPress) person.messages.push({ kind: "pressed", button: OUR_KEYS[event.code], turn: person.turn });
  } else if (event.code in start.keys) {
    press(event.code, isDown);
  } else {
    troubles.notTaped.add(`the key ${event.key}`);
  }
}

function hearPointer(event) {
  if (!pointer.lockedTo) {
    person.at = { x: event.clientX, y: event.clientY };
  } else if (event.movementX || event.movementY) {
    person.by = { x: (person.by?.x ?? 0) + event.movementX, y: (person.by?.y ?? 0) + event.movementY };
  }
  if (event.type === "mousemove") return;
  const name = Object.keys(BUTTONS).find((each) => BUTTONS[each][0] === event.button);
  if (name) press(`mouse:${name}`, event.type === "mousedown");
  // The browser refuses the lock without a click, and for a moment after Escape.
  if (pointer.lockedTo && !realLock.element.call(document)) followLock();
}

function hearWheel({ deltaX, deltaY }) {
  if (deltaY) tap(deltaY < 0 ? "mouse:wheel_up" : "mouse:wheel_down");
  else if (deltaX) tap(deltaX < 0 ? "mouse:wheel_left" : "mouse:wheel_right");
}

/** Only these keys stay the browser's. In a game, Ctrl+W is to crouch and walk, and Ctrl+R to crouch and reload. */
function closesWindow({ code, key, altKey, metaKey }) {
  return (altKey && code === "F4") || (metaKey && /^[qw]$/.test(key));
}

function hear(event) {
  if (!event.isTrusted) return;
  event.stopImmediatePropagation();
  // A pointer event that is prevented would give no mouse event.
  if (!closesWindow(event) && !event.type.startsWith("pointer")) event.preventDefault();
  if (event.type === "keydown" || event.type === "keyup") hearKey(event);
  else if (/^mouse(down|up|move)$/.test(event.type)) hearPointer(event);
  else if (event.type === "wheel") hearWheel(event);
  else if (event.type === "touchstart") troubles.notTaped.add("touch");
  // The browser keeps the Escape that frees the pointer to itself.
  else if (event.type === "pointerlockchange" && pointer.lockedTo && !realLock.element.call(document)) tap("Escape");
}

for (const kind of REAL_EVENTS) addEventListener(kind, hear, { capture: true, passive: false });

function followLock() {
  if (!person.isPlaying) return;
  if (pointer.lockedTo) realLock.request.call(pointer.lockedTo)?.catch(() => {});
  else realLock.exit.call(document);
}

const realGamepads = navigator.getGamepads.bind(navigator);
Navigator.prototype.getGamepads = () => {
  const isUsed = (pad) => pad?.buttons.some((button) => button.pressed);
  if (person.isPlaying && realGamepads().some(isUsed)) troubles.notTaped.add("a gamepad");
  return [null, null, null, null];
};

/** What the person has done since the last tick. An input changes once in a tick, so the shortest tap lasts one. */
function takePersonsInput() {
  const changes = [];
  const { at, by, waiting } = person;
  if (at && (at.x !== pointer.x || at.y !== pointer.y)) changes.push({ name: "pointer:at", ...at });
  if (by) changes.push({ name: "pointer:by", ...by });
  Object.assign(person, { at: null, by: null, waiting: [] });
  for (const change of waiting) {
    if (changes.some(({ name }) => name === change.name)) person.waiting.push(change);
    else changes.push(change);
  }
  return changes.map((change) => ({ tick: clock.tick, ...change }));
}

/** What the tape still holds is let go, unless the person holds it too. */
function handOver() {
  const buttons = Object.keys(BUTTONS).filter((name) => pointer.buttons & BUTTONS[name][1]);
  const names = new Set([...held, ...buttons.map((each) => `mouse:${each}`), ...person.down]);
  const waiting = [...names].map((name) => ({ name, strength: Number(person.down.has(name)) }));
  Object.assign(person, { isPlaying: true, waiting, by: null });
  followLock();
}

function showLabel(text) {
  person.label ??= document.documentElement.appendChild(document.createElement("runbox-label"));
  person.label.textContent = text;
  person.label.style.cssText = `all: initial; position: fixed; top: 8px; left: 8px; z-index: 2147483647; padding: 4px 10px;
    font: 14px system-ui, sans-serif; white-space: pre; color: #fff; background: #000b; border-radius: 4px;
    pointer-events: none; display: ${text ? "block" : "none"}`;
}
