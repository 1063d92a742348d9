// Reads and sets the game's values. The served scripts call `hook` for each declaration that a path starts at.

const AXES = ["x", "y", "z"];

/** By name: how to get and set the newest variable or instance, and how often there was a new one. */
const hooks = new Map();

function hook(name, get, set) {
  const known = hooks.get(name);
  if (known) Object.assign(known, { get, set, count: known.count + 1 });
  else hooks.set(name, { get, set, count: 1 });
}

/** Gives undefined where the game has no such value at the moment. */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const hooked = (name) => hooks.get(name).get();

/** `code` is an expression, in which `hooked(name)` is a declaration's value. */
function readerOf(code) {
  const read = new Function("hooked", `return (${code}\n)`);
  return () => attempt(() => read(hooked));
}

/** Returns whether the game has taken the value. A list sets a point. */
function setValue({ code, variables }, value) {
  const read = readerOf(code);
  if (read() === undefined) return false;
  if (Array.isArray(value)) return setPoint(read, variables, value);
  if (variables.length) attempt(() => hooks.get(variables[0]).set(value));
  else attempt(() => new Function("hooked", "value", `${code} = value`)(hooked, value));
  return read() === value;
}

/** The point is an object, or is kept in one variable for each axis. */
function setPoint(read, variables, numbers) {
  if (!isPoint(read())) return false;
  for (const [at, number] of numbers.entries()) {
    if (variables.length > 1) attempt(() => hooks.get(variables[at]).set(number));
    else attempt(() => (read()[AXES[at]] = number));
  }
  return numbers.every((number, at) => read()?.[AXES[at]] === number);
}

function isPoint(value) {
  return typeof value?.x === "number" && typeof value.y === "number";
}

/** Phaser gives its sprites a z, and a w, that are no part of their place. */
function axesOf(point) {
  return typeof point.z === "number" && !point.scene?.cameras ? AXES : AXES.slice(0, 2);
}

function addCells(row, name, value) {
  if (isPoint(value)) {
    for (const axis of axesOf(value)) addCells(row, `${name}.${axis}`, value[axis]);
  } else if (typeof value === "boolean" || Number.isFinite(value)) {
    row[name] = value;
  } else if (value !== undefined && value !== null) {
    row[name] = textOf(value).toWellFormed();
  }
}

/** An instance, such as a state of a state machine, is called by its class. */
function textOf(value) {
  if (typeof value === "function") return value.name;
  if (typeof value !== "object") return String(value);
  const isData = Array.isArray(value) || value.constructor === Object;
  return (isData && attempt(() => JSON.stringify(value))) || (value.constructor?.name ?? "Object");
}

const readers = new Map();
const foundTracks = new Set();
const pointTracks = new Set();

/** Returns the fault of the first track that is no expression, if there is one. */
function compileTracks() {
  for (const [name, code] of Object.entries(start.tracks)) {
    try {
      readers.set(name, readerOf(code));
    } catch (error) {
      return `The track ${name} can't be read: ${error.message}. Correct it in runbox.toml.`;
    }
  }
  return "";
}

function sampleTracks() {
  const row = {};
  for (const [name, read] of readers) {
    const value = read();
    if (value !== undefined) foundTracks.add(name);
    if (isPoint(value) && !NO_PLACE.test(name) && name !== "camera") pointTracks.add(name);
    attempt(() => addCells(row, name, value));
  }
  return row;
}

/** The names of things that have an x and a y, and are no place in the world. */
const NO_PLACE =
  /vel|accel|speed|force|gravity|dir(ection)?$|scale|size|rotat|quatern|^turn$|mouse|pointer|input|offset|anchor|drag|bounce|friction|normal|^up$/i;

/** The player's place, which is the first of the points. */
function heroNow() {
  const [first] = pointTracks;
  const value = readers.get(first)?.();
  return isPoint(value) ? value : null;
}

let unsetAtStart = start.at_start;

/** Each of the tape's values is set once, as soon as the game has its place. */
function setStartValues() {
  if (unsetAtStart.length) unsetAtStart = unsetAtStart.filter(([target, value]) => !setValue(target, value));
}
