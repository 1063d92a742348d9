// Turns a tape's changes of input into the page's events. A person's input takes the same way, so it replays alike.

const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2], back: [3, 8], forward: [4, 16] };
const WHEEL = { wheel_up: [0, -100], wheel_down: [0, 100], wheel_left: [-100, 0], wheel_right: [100, 0] };
const FOCUSABLE = "a[href], button, input, select, textarea, [tabindex]";
const POINTER_ID = 1;

const held = new Set();
const pointer = { x: 0, y: 0, buttons: 0, over: null, pressedOn: null, capturedBy: null, lockedTo: null };

function modifiers() {
  const isHeld = (name) => held.has(`${name}Left`) || held.has(`${name}Right`);
  return { shiftKey: isHeld("Shift"), ctrlKey: isHeld("Control"), altKey: isHeld("Alt"), metaKey: isHeld("Meta") };
}

/** Returns whether the page has left the event to the browser. */
function send(target, Kind, type, fields) {
  const bubbles = !/enter|leave/.test(type);
  const usual = { bubbles, cancelable: true, composed: true, view: window, ...modifiers() };
  return target.dispatchEvent(new Kind(type, { ...usual, ...fields }));
}

function changeKey(code, isDown) {
  if (held.has(code) === isDown) return;
  if (isDown) held.add(code);
  else held.delete(code);
  const [keyCode, plain, shifted] = start.keys[code];
  const key = modifiers().shiftKey ? shifted : plain;
  const target = document.activeElement ?? document.documentElement;
  const fields = { code, key, keyCode, which: keyCode };
  if (isDown && code === "Escape" && pointer.lockedTo) lockPointer(null);
  if (!send(target, KeyboardEvent, isDown ? "keydown" : "keyup", fields)) return;
  if (isDown && (key.length === 1 || key === "Enter")) {
    const charCode = key === "Enter" ? keyCode : key.charCodeAt(0);
    if (!send(target, KeyboardEvent, "keypress", { ...fields, charCode, keyCode: charCode, which: charCode })) return;
  }
  actOnKey(target, key, isDown);
}

/** What the browser does with a real key, and leaves undone for one of ours. */
function actOnKey(target, key, isDown) {
  if (target.matches("button") && key === (isDown ? "Enter" : " ")) target.click();
  if (!isDown || !target.matches("input:read-write, textarea:read-write")) return;
  if (key === "Enter") target.form?.requestSubmit();
  if (key.length === 1) document.execCommand("insertText", false, key);
  if (key === "Backspace") document.execCommand("delete");
}

function underPointer() {
  return pointer.lockedTo ?? document.elementFromPoint(pointer.x, pointer.y) ?? document.documentElement;
}

function pointerFields(more) {
  const { x, y, buttons } = pointer;
  const device = { pointerId: POINTER_ID, pointerType: "mouse", isPrimary: true };
  return { clientX: x, clientY: y, screenX: x, screenY: y, buttons, ...device, ...more };
}

function sendPointer(target, what, more = {}) {
  send(pointer.capturedBy ?? target, PointerEvent, `pointer${what}`, pointerFields(more));
  return send(target, MouseEvent, `mouse${what}`, pointerFields(more));
}

function movePointer(x, y, movementX, movementY) {
  Object.assign(pointer, { x, y });
  const target = underPointer();
  if (target !== pointer.over) {
    if (pointer.over) for (const what of ["out", "leave"]) sendPointer(pointer.over, what);
    for (const what of ["over", "enter"]) sendPointer(target, what);
    pointer.over = target;
  }
  sendPointer(target, "move", { movementX, movementY });
}

function changeButton(name, isDown) {
  const [button, bit] = BUTTONS[name];
  if (Boolean(pointer.buttons & bit) === isDown) return;
  const target = underPointer();
  pointer.buttons = isDown ? pointer.buttons | bit : pointer.buttons & ~bit;
  const isLeftToBrowser = sendPointer(target, isDown ? "down" : "up", { button, detail: 1 });
  if (isDown) {
    pointer.pressedOn = target;
    if (isLeftToBrowser) moveFocus(target.closest(FOCUSABLE));
    if (name === "right") send(target, PointerEvent, "contextmenu", pointerFields({ button }));
    return;
  }
  pointer.capturedBy = null;
  let clicked = pointer.pressedOn;
  while (clicked && !clicked.contains(target)) clicked = clicked.parentElement;
  if (clicked) send(clicked, PointerEvent, button ? "auxclick" : "click", pointerFields({ button, detail: 1 }));
}

function moveFocus(element) {
  if (element) element.focus({ preventScroll: true });
  else document.activeElement?.blur();
}

function applyInput({ name, strength, x, y }) {
  const button = name.replace("mouse:", "");
  if (name === "pointer:at") {
    movePointer(x, y, x - pointer.x, y - pointer.y);
  } else if (name === "pointer:by") {
    movePointer(pointer.x, pointer.y, x, y);
  } else if (button in WHEEL) {
    const [deltaX, deltaY] = WHEEL[button];
    if (strength) send(underPointer(), WheelEvent, "wheel", pointerFields({ deltaX, deltaY }));
  } else if (button in BUTTONS) {
    changeButton(button, strength > 0);
  } else {
    changeKey(name, strength > 0);
  }
}

/** Within a tick the pointer moves first, and the rest goes by name, as a tape does not hold their order. */
function inOrder(changes) {
  const rank = ({ name }) => (name.startsWith("pointer:") ? ` ${name}` : name);
  return changes.toSorted((a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)));
}

const realLock = {
  request: Element.prototype.requestPointerLock,
  exit: Document.prototype.exitPointerLock,
  element: Object.getOwnPropertyDescriptor(Document.prototype, "pointerLockElement").get,
};

function lockPointer(element) {
  pointer.lockedTo = element;
  addTimer(() => document.dispatchEvent(new Event("pointerlockchange")), 0, [], false);
  followLock();
}

answer(Document.prototype, "pointerLockElement", () => pointer.lockedTo);
Document.prototype.exitPointerLock = () => lockPointer(null);
Element.prototype.requestPointerLock = function () {
  lockPointer(this);
  return Promise.resolve();
};
Element.prototype.setPointerCapture = function () {
  pointer.capturedBy = this;
};
Element.prototype.releasePointerCapture = () => void (pointer.capturedBy = null);
Element.prototype.hasPointerCapture = function () {
  return pointer.capturedBy === this;
};
