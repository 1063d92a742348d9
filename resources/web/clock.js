// The page's time and chance. The files of this folder are joined in the order of games/web/page.py, and run before any
// script of the page. `start` is that module's PageStart.

/** What the browser itself has, before it is replaced. */
const real = {
  now: performance.now.bind(performance),
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  postTask: scheduler.postTask.bind(scheduler),
  postMessage: MessagePort.prototype.postMessage,
};

/** With exactly 1000 / 60, rounding makes a fixed-step loop lose an update now and then. */
const TICK_MS = 1000 / 60 + 1e-6;
const EPOCH_MS = start.date_ms ?? Date.UTC(2026, 0, 1, 12);
const NESTED_TIMER_MS = 4;

const clock = { ms: 0, tick: 0, nextId: 1, timers: new Map(), frames: new Map(), nesting: 0 };

/** Puts `replacement(original)` in the place of a method, if the browser has that method. */
function wrap(owner, name, replacement) {
  if (owner && typeof owner[name] === "function") owner[name] = replacement(owner[name]);
}

function answer(owner, name, get) {
  Object.defineProperty(owner, name, { get, configurable: true });
}

function addTimer(callback, delay, given, repeats) {
  const id = clock.nextId++;
  const wanted = Math.max(Math.trunc(Number(delay)) || 0, 0);
  const least = repeats || clock.nesting > 5 ? NESTED_TIMER_MS : 0;
  const ms = Math.max(wanted, least);
  const run = typeof callback === "function" ? () => callback.apply(window, given) : new Function(String(callback));
  clock.timers.set(id, { id, run, due: clock.ms + ms, every: repeats ? ms : 0, nesting: clock.nesting + 1 });
  return id;
}

/** Takes the first timer that is due by then, and moves the clock to it. */
function takeTimer(until) {
  let first = null;
  for (const timer of clock.timers.values()) {
    if (timer.due <= until && (!first || timer.due < first.due)) first = timer;
  }
  if (!first) return null;
  clock.ms = Math.max(clock.ms, first.due);
  if (first.every) first.due += first.every;
  else clock.timers.delete(first.id);
  return first;
}

window.setTimeout = (callback, delay, ...given) => addTimer(callback, delay, given, false);
window.setInterval = (callback, delay, ...given) => addTimer(callback, delay, given, true);
window.clearTimeout = (id) => void clock.timers.delete(Number(id));
window.clearInterval = window.cancelIdleCallback = window.clearTimeout;
window.requestIdleCallback = (callback) => {
  const deadline = { didTimeout: true, timeRemaining: () => 0 };
  return addTimer(callback, NESTED_TIMER_MS, [deadline], false);
};
window.requestAnimationFrame = window.webkitRequestAnimationFrame = (callback) => {
  clock.frames.set(clock.nextId, callback);
  return clock.nextId++;
};
window.cancelAnimationFrame = window.webkitCancelAnimationFrame = (id) => void clock.frames.delete(id);

Performance.prototype.now = () => clock.ms;
answer(Performance.prototype, "timeOrigin", () => EPOCH_MS);
answer(AnimationTimeline.prototype, "currentTime", () => clock.ms);

const eventTimes = new WeakMap();
answer(Event.prototype, "timeStamp", function () {
  if (!eventTimes.has(this)) eventTimes.set(this, clock.ms);
  return eventTimes.get(this);
});

Date.now = () => EPOCH_MS + Math.floor(clock.ms);
window.Date = new Proxy(Date, {
  construct: (Real, given, Made) => Reflect.construct(Real, given.length ? given : [Real.now()], Made),
  apply: (Real) => new Real(Real.now()).toString(),
});

/** Gives numbers of 32 bits: a counter, whose bits are mixed as in MurmurHash3. */
function generator(seed) {
  let counter = 0;
  for (const letter of seed) counter = (Math.imul(counter, 1000003) + letter.codePointAt(0)) | 0;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
}

const nextRandom = generator(start.seed);
const nextSecret = generator(`${start.seed} crypto`);
Math.random = () => nextRandom() / 2 ** 32;
Crypto.prototype.getRandomValues = (array) => {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let at = 0; at < bytes.length; at++) bytes[at] = nextSecret() >>> 24;
  return array;
};
Crypto.prototype.randomUUID = () =>
  "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => (nextSecret() >>> 28).toString(16));
