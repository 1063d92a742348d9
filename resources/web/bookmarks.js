// Notes how the player stands, and later puts it back roughly so, for a search that tries many moves from one place.
//
// Only what the game's paths lead to can be reached: the rest of its world goes on as it was. So only a tape that is
// played from its start shows what the game really does.

const DEEPEST_PART = 3;
const bookmarks = [];

/** The parts of an object that belong to it. Its scene, its parent and its texture are shared with others. */
function isOwnPart(name, value) {
  return isPoint(value) ? !/^(parent|target|gameObject)/.test(name) : /^(body|blocked|touching)$/.test(name);
}

const isPlain = (value) => ["number", "boolean", "string"].includes(typeof value);

function plainMembersOf(object, depth) {
  const members = {};
  for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
    if (isPlain(value)) {
      if (writable) members[name] = value;
    } else if (value && depth < DEEPEST_PART && isOwnPart(name, value)) {
      members[name] = plainMembersOf(value, depth + 1);
    }
  }
  return members;
}

function putMembersBack(object, members) {
  for (const [name, value] of Object.entries(members)) {
    attempt(() => (isPlain(value) ? (object[name] = value) : putMembersBack(object[name], value)));
  }
}

/** Bookmarks are numbered from 0, as they are made. Each is a list of what to do to go back. */
function makeBookmark() {
  const steps = [];
  // Each object is read anew when going back, as the game may have made another player since.
  const ofHooks = Array.from(hooks.keys(), (name) => () => attempt(() => hooked(name)));
  for (const read of [...ofHooks, ...readers.values()]) {
    const value = read();
    if (value && typeof value === "object" && !Array.isArray(value)) {
      const members = plainMembersOf(value, 0);
      steps.push(() => putMembersBack(read(), members));
    }
  }
  for (const [name, { get }] of hooks) {
    const value = attempt(get);
    if (isPlain(value)) steps.push(() => hooks.get(name).set(value));
  }
  bookmarks.push(steps);
}

function goBack(number) {
  for (const step of bookmarks[number]) attempt(step);
}
