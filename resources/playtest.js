// Runs before a page's own scripts, so that one seed always plays the same.
(seed) => {
  let state = 2166136261;
  for (const each of seed) state = Math.imul(state ^ each.codePointAt(0), 16777619);
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  window.__RUNBOX_PLAYTEST__ = { seed };
}
