// For Set Up: finds the things with a place that the game's declarations lead to, and notes how each moves.

const SEARCH_EVERY = 15;
const MOST_DEPTH = 4;
const MOST_OBJECTS = 2000;
const MOST_ITEMS = 16;
const MOST_THINGS = 300;
const MOST_TRAIL_ROWS = 500000;
const PLAYER = /player|hero/i;
const CAMERA = /cam(era)?(?![a-z])|scroll/i;
const NAME = /^[A-Za-z$][\w$]*$/;
/** For each track, where games and their libraries keep it, from the thing or from what holds it. */
const USUAL_MEMBERS = {
  velocity: ["body.velocity", "velocity", "vel"],
  velocity_x: ["vx", "dx", "velX", "xVel", "vel_x", "xVelocity", "xSpeed", "velocityX", "speedX"],
  velocity_y: ["vy", "dy", "velY", "yVel", "vel_y", "yVelocity", "ySpeed", "velocityY", "speedY"],
  on_floor: ["body.blocked.down", "onGround", "isOnGround", "on_ground", "grounded", "isGrounded", "onFloor"],
  state: ["state", "currentState"],
  animation: ["anims.currentAnim.key", "animation", "currentAnimation"],
};

const survey = { things: new Map(), rows: 0, until: 0, counts: new Map() };

/** Only plain fields are followed, as a getter could change the game. */
function fieldsOf(object) {
  // An array may have holes, as Phaser's keys by their codes do, and `map` would keep those.
  if (Array.isArray(object)) return Array.from(object.slice(0, MOST_ITEMS), (item, at) => [`[${at}]`, item]);
  const keys = Object.keys(object).filter((key) => NAME.test(key) && !NO_PLACE.test(key));
  return keys.map((key) => [`.${key}`, Object.getOwnPropertyDescriptor(object, key).value]);
}

function isWorthALook(value) {
  const isOfTheBrowser = value instanceof Node || value instanceof Event || value === window;
  return typeof value === "object" && value !== null && !isOfTheBrowser && !ArrayBuffer.isView(value);
}

const nameIn = (path) => path.slice(path.lastIndexOf(":") + 1).split("/").at(-1);

/** The declarations to start from, the likeliest first. One that is made anew all the time leads to nothing lasting. */
function lastingHooks() {
  const names = [...hooks.keys()].filter((name) => hooks.get(name).count - (survey.counts.get(name) ?? 0) <= 2);
  for (const [name, { count }] of hooks) survey.counts.set(name, count);
  const rank = (name) => 2 * Number(!PLAYER.test(nameIn(name))) + Number(!hooks.get(name).set);
  return names.filter((name) => !NO_PLACE.test(nameIn(name))).toSorted((a, b) => rank(a) - rank(b));
}

function addThing(path, code, ownerCode, depth) {
  if (survey.things.has(path) || survey.things.size >= MOST_THINGS) return;
  const owner = readerOf(ownerCode);
  survey.things.set(path, { path, depth, read: readerOf(code), owner, born: clock.tick, trail: [], last: [], members: {} });
}

/** A place may be two variables, such as playerX and playerY. A camera may have only the first. */
function searchVariables(names) {
  const isNumber = (name) => typeof attempt(() => hooked(name)) === "number";
  const codeOf = (name) => `hooked(${JSON.stringify(name)})`;
  for (const name of names.filter((each) => /(?<![a-z]{2})x$|X$/.test(each) && isNumber(each))) {
    const other = name.slice(0, -1) + (name.endsWith("X") ? "Y" : "y");
    const label = other.slice(other.lastIndexOf(":") + 1);
    if (isNumber(other)) addThing(`${name},${label}`, `{x: ${codeOf(name)}, y: ${codeOf(other)}}`, "null", 0);
    else if (CAMERA.test(nameIn(name))) addThing(`${name},0`, `{x: ${codeOf(name)}, y: 0}`, "null", 0);
  }
}

function searchThings() {
  const names = lastingHooks();
  searchVariables(names);
  const placed = new Set([...survey.things.values()].map((thing) => thing.read()));
  const seen = new Set();
  const waiting = names.map((name) => {
    return { path: name, code: `hooked(${JSON.stringify(name)})`, value: attempt(() => hooked(name)), depth: 0 };
  });
  for (const { path, code, value, depth } of waiting) {
    if (!isWorthALook(value) || seen.has(value) || seen.size >= MOST_OBJECTS) continue;
    seen.add(value);
    const step = ["", ".position", ".pos"].find((each) => attempt(() => isPoint(each ? value[each.slice(1)] : value)));
    if (step !== undefined) {
      const point = step ? value[step.slice(1)] : value;
      if (!placed.has(point)) addThing(path + step, code + step, code, depth);
      placed.add(point);
      // What a thing holds is a part of it, unless it is a whole scene.
      if (depth > 0 || value.isObject3D) continue;
    }
    if (depth === MOST_DEPTH) continue;
    for (const [key, inner] of attempt(() => fieldsOf(value)) ?? []) {
      if (isWorthALook(inner)) waiting.push({ path: path + key, code: code + key, value: inner, depth: depth + 1 });
    }
  }
  for (const thing of survey.things.values()) attempt(() => noteMembers(thing));
}

function noteMembers(thing) {
  const owner = thing.owner();
  thing.isCamera = Boolean(owner?.isCamera) || CAMERA.test(nameIn(thing.path));
  for (const [track, members] of Object.entries(USUAL_MEMBERS)) {
    const fits = (member) => {
      const value = member.split(".").reduce((object, key) => object?.[key], owner);
      if (track === "velocity") return isPoint(value);
      if (track === "on_floor") return typeof value === "boolean";
      return typeof value === (track.startsWith("velocity") ? "number" : "string");
    };
    thing.members[track] ??= members.find(fits);
  }
}

function surveyTick() {
  if (survey.rows >= MOST_TRAIL_ROWS) return;
  if (clock.tick % SEARCH_EVERY === 0) searchThings();
  for (const thing of survey.things.values()) {
    const point = thing.read();
    if (!attempt(() => isPoint(point))) continue;
    const place = [point.x, point.y, point.z].map((number) => (Number.isFinite(number) ? number : 0));
    if (place.every((number, at) => number === thing.last[at])) continue;
    thing.last = place;
    thing.trail.push(clock.tick, ...place, 0, 0, 0);
    survey.rows++;
  }
  survey.until = clock.tick + 1;
}

/** The things that have moved since the last call, as a person may close the window at any time. */
function takeSurvey() {
  const moved = [...survey.things.values()].filter((thing) => thing.trail.length);
  const things = moved.map(({ path, depth, born, trail, isCamera, members }) => {
    return { path, depth, born, trail: trail.splice(0), is_camera: Boolean(isCamera), members };
  });
  return { things, until: survey.until };
}
