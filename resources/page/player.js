// Showing a pair at one tick, and moving through its ticks.
//
// Its pictures come from a `reel`: sizes, hasSound, follow(), draw(slot, pen), stop() and hear(slot or null).

let data, sides, first, last, marks, slots, tracks;
let reel = null;
// The tick that is asked for, and the tick that is on screen.
let wanted = 0, shown = null;
let playing = false;
// While playing, the time at which the wanted tick became due.
let clock = null;
let frameRequest = 0;
// The slot that is heard on this round, when each is heard in turn.
let turn = 0;
const clamp = (tick) => Math.max(first, Math.min(last, tick));

function present(pair, pictures, play = false) {
  reel?.close();
  data = pair;
  reel = pictures;
  shown = null;
  ({ sides, first, last } = data);
  marks = new Map(data.marks.map((mark) => [mark.kind, mark]));
  for (const id of ["slots", "tracks", "trouble"]) byId(id).replaceChildren();
  slots = sides.map(addSlot);
  // On a phone, wide pictures go one above the other, and upright ones stay side by side.
  byId("slots").classList.toggle("wide", slots.some(({ canvas }) => canvas && canvas.width >= canvas.height));
  byId("marker-back").hidden = byId("marker-forward").hidden = !sides.some((side) => side.markers.length);
  tracks = (data.lanes ?? []).map(addTrack);
  byId("tick").textContent = "—";
  byId("last").textContent = `/ ${last}`;
  byId("sound").hidden = !reel?.hasSound;
  Object.assign(byId("timeline"), { ariaValueMin: first, ariaValueMax: last });
  drawTimeline();
  seek(wanted, play);
}

function dropReel(reason) {
  byId("trouble").textContent = reason;
  reel?.close();
  reel = null;
  shown = null;
  for (const slot of slots) slot.canvas?.remove();
  seek(wanted);
}

function addSlot(side, index) {
  const slot = add(byId("slots"), "div", `slot ${NAMES[index]}`);
  addTitle(slot, side, NAMES[index]);
  const stage = add(slot, "div", "stage");
  const caption = add(slot, "div", "caption");
  const canvas = side.fault ? null : add(stage, "canvas");
  if (canvas) [canvas.width, canvas.height] = reel.sizes[index];
  else add(stage, "p", "dim", side.fault);
  const texts = new Map();
  for (const [tick, , text] of side.markers) texts.set(tick, texts.has(tick) ? `${texts.get(tick)} · ${text}` : text);
  const warnings = add(stage, "div", "doubts");
  return { side, canvas, texts, warnings, events: add(caption, "span"), remark: add(caption, "span", "warn") };
}

// Each value comes with the tick from which it holds.
const valueAt = (values, tick) => values.findLast(([from]) => from <= tick)[1];

function show(tick) {
  if (tick === shown) return;
  shown = tick;
  for (const [index, { side, canvas, texts, events, remark, warnings }] of slots.entries()) {
    if (canvas) reel?.draw(index, canvas.getContext("2d"));
    events.textContent = events.title = texts.get(tick) ?? "";
    remark.textContent = valueAt(side.remarks, tick);
    warnings.replaceChildren();
    for (const warning of valueAt(side.doubts, tick)) add(warnings, "span", "", warning);
  }
  for (const { lane, readouts } of tracks) {
    for (const [index, text] of valueAt(lane.values, tick).entries()) readouts[index].textContent = text;
  }
  byId("playhead").style.left = `${xOf(tick)}px`;
  byId("tick").textContent = byId("timeline").ariaValueNow = tick;
}

const speed = () => Number(byId("speed").value);

function listen() {
  const choice = byId("sound").value;
  if (!playing || choice === "off" || speed() !== 1) reel?.hear(null);
  else if (choice === "turn") reel?.hear(turn);
  else reel?.hear(Number(choice));
}

// Moves the wanted tick on by the time that has passed, but only once the last wanted tick is on screen.
function followClock() {
  if (playing && shown === wanted) {
    const now = performance.now();
    clock ??= now;
    const due = Math.floor(((now - clock) / 1000) * data.rate * speed());
    clock += (due * 1000) / (data.rate * speed());
    if (wanted + due > last) reachEnd();
    else wanted += due;
  }
}

function update() {
  if (reel) reel.follow();
  else {
    followClock();
    show(wanted);
  }
  cancelAnimationFrame(frameRequest);
  if (playing || shown !== wanted) frameRequest = requestAnimationFrame(update);
}

function seek(tick, play = false) {
  reel?.stop();
  wanted = clamp(tick);
  clock = null;
  playing = play;
  byId("play").textContent = play ? "Pause" : "Play";
  listen();
  update();
}

function reachEnd() {
  turn = 1 - turn;
  if (byId("loop").checked) seek(first, true);
  else seek(last);
}

function togglePlay() {
  if (playing) seek(wanted);
  else seek(wanted === last ? first : wanted, first < last);
}

function step(count) {
  const { origin, stride } = data;
  const at = (wanted - origin) / stride;
  const target = count > 0
    ? Math.min(Math.floor(at) + count, Math.floor((last - origin) / stride))
    : Math.max(Math.ceil(at) + count, Math.ceil((first - origin) / stride));
  const tick = origin + target * stride;
  const movesThatWay = count > 0 ? tick > wanted : tick < wanted;
  seek(movesThatWay ? tick : wanted);
}

function goToMarker(direction) {
  const ticks = slots.flatMap((slot) => [...slot.texts.keys()]).sort((a, b) => a - b);
  const nearest = direction > 0 ? ticks.find((tick) => tick > wanted) : ticks.findLast((tick) => tick < wanted);
  seek(nearest ?? wanted);
}
