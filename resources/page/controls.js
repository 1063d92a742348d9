// What the keys, the buttons, the mouse and a finger do to the player.

// A click or a tap this many pixels from a marker goes to the marker.
const MOUSE_REACH = 6, FINGER_REACH = 12;
// A finger that moves this many pixels is swiping, and no longer tapping.
const SWIPE = 8;

const keys = new Map([
  [" ", togglePlay],
  ["ArrowLeft", (event) => step(event.shiftKey ? -10 : -1)],
  ["ArrowRight", (event) => step(event.shiftKey ? 10 : 1)],
  ["ArrowUp", () => goToMarker(-1)],
  ["ArrowDown", () => goToMarker(1)],
  ["Home", () => seek(first)],
  ["End", () => seek(last)],
]);

// A control that was clicked keeps the focus, but the keys are still meant for the player. They are the control's only
// for someone who came to it with Tab.
let cameByTab = false;

function belongsToControl({ target, key }) {
  if (target.matches?.("input[type=text]")) return true;
  if (!cameByTab) return false;
  return target.matches?.("select") || (key === " " && target.matches?.("input, summary"));
}

function onKey(event) {
  if (event.key === "Tab") cameByTab = true;
  if (!keys.has(event.key) || event.ctrlKey || event.altKey || event.metaKey || belongsToControl(event)) return;
  event.preventDefault();
  // Firefox changes a list that has the focus even when the key's default is prevented.
  if (!cameByTab) event.target.blur?.();
  keys.get(event.key)(event);
}

// Returns the tick under the pointer, or that of a marker within so many pixels of it.
function tickUnder(event, reach) {
  const { left, top } = byId("lanes").getBoundingClientRect();
  const ticksInPixel = (last - first) / room();
  const exact = first + (event.clientX - left - gutter()) * ticksInPixel;
  let [best, distance] = [Math.round(exact), reach * ticksInPixel];
  for (const [tick] of sides[Math.max(Math.floor((event.clientY - top) / LANE), 0)]?.markers ?? []) {
    if (Math.abs(tick - exact) < distance) [best, distance] = [tick, Math.abs(tick - exact)];
  }
  return best;
}

function isOnName(event) {
  const x = event.clientX - byId("lanes").getBoundingClientRect().left;
  return x < gutter() - MOUSE_REACH || event.target.closest(".heading") !== null;
}

// The press on the timeline that is going on: its first event, and whether it moves the playhead.
let press = null;

// The mouse seeks at once. A finger may be about to scroll the page, so it seeks only when it moves sideways or lifts.
function onPress(event) {
  press = null;
  if (!event.isPrimary || event.button !== 0 || isOnName(event)) return;
  press = { start: event, isSeeking: event.pointerType === "mouse" };
  byId("timeline").setPointerCapture(event.pointerId);
  if (press.isSeeking) seek(tickUnder(event, MOUSE_REACH));
}

function onMove(event) {
  if (!press) return;
  const across = Math.abs(event.clientX - press.start.clientX), down = Math.abs(event.clientY - press.start.clientY);
  if (!press.isSeeking && Math.max(across, down) >= SWIPE) {
    if (across > down) press.isSeeking = true;
    else press = null;
  }
  if (press?.isSeeking) seek(tickUnder(event, 0));
}

function onLift() {
  if (press && !press.isSeeking) seek(tickUnder(press.start, FINGER_REACH));
  press = null;
}

addEventListener("keydown", onKey);
addEventListener("pointerdown", () => (cameByTab = false));
byId("play").onclick = togglePlay;
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("marker-back").onclick = () => goToMarker(-1);
byId("marker-forward").onclick = () => goToMarker(1);
byId("speed").onchange = byId("sound").onchange = listen;
byId("timeline").onpointerdown = onPress;
byId("timeline").onpointermove = onMove;
byId("timeline").onpointerup = onLift;
// The browser has taken the finger, to scroll or zoom.
byId("timeline").onpointercancel = () => (press = null);
new ResizeObserver(drawTimeline).observe(byId("timeline"));
dark.onchange = drawTimeline;
