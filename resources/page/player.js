// Showing a pair at one tick, and moving through its ticks.
//
// Its pictures come from a `reel`: sizes, hasSound, follow(), draw(slot, pen), stop() and hear(slot or null).

let data, sides, first, last, marks, slots, tracks, reel = null;
const clamp = (tick) => Math.max(first, Math.min(last, tick));

function present(pair, pictures, play = false) {
  reel?.close();
  [data, reel, shown] = [pair, pictures, null];
  ({ sides, first, last } = data);
  marks = new Map(data.marks.map((mark) => [mark.kind, mark]));
  for (const id of ["slots", "tracks", "trouble"]) byId(id).replaceChildren();
  slots = sides.map(addSlot);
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
  reel = shown = null;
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
  const doubts = add(stage, "div", "doubts");
  return { side, canvas, texts, doubts, events: add(caption, "span"), remark: add(caption, "span", "warn") };
}

// Each value comes with the tick from which it holds.
const valueAt = (values, tick) => values.findLast(([from]) => from <= tick)[1];

function show(tick) {
  if (tick === shown) return;
  shown = tick;
  for (const [index, { side, canvas, texts, events, remark, doubts }] of slots.entries()) {
    if (canvas) reel?.draw(index, canvas.getContext("2d"));
    events.textContent = events.title = texts.get(tick) ?? "";
    remark.textContent = valueAt(side.remarks, tick);
    doubts.replaceChildren();
    for (const doubt of valueAt(side.doubts, tick)) add(doubts, "span", "", doubt);
  }
  for (const { lane, readouts } of tracks) valueAt(lane.values, tick).forEach((text, at) => (readouts[at].textContent = text));
  byId("playhead").style.left = `${xOf(tick)}px`;
  byId("tick").textContent = byId("timeline").ariaValueNow = tick;
}

let wanted = 0, shown = null, playing = false, clock = null, request = 0, turn = 0;
const speed = () => Number(byId("speed").value);

function listen() {
  const choice = byId("sound").value, silent = !playing || choice === "off" || speed() !== 1;
  reel?.hear(silent ? null : choice === "turn" ? turn : Number(choice));
}

// Time counts once the tick before is on screen.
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
  cancelAnimationFrame(request);
  if (playing || shown !== wanted) request = requestAnimationFrame(update);
}

function seek(tick, play = false) {
  reel?.stop();
  [wanted, clock, playing] = [clamp(tick), null, play];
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
  seek(!playing && wanted === last ? first : wanted, !playing && first < last);
}

function step(count) {
  const { origin, stride } = data;
  const at = (wanted - origin) / stride;
  const target = count > 0
    ? Math.min(Math.floor(at) + count, Math.floor((last - origin) / stride))
    : Math.max(Math.ceil(at) + count, Math.ceil((first - origin) / stride));
  const tick = origin + target * stride;
  seek((tick - wanted) * count > 0 ? tick : wanted);
}

function goToMarker(direction) {
  const ticks = slots.flatMap((slot) => [...slot.texts.keys()]).filter((tick) => (tick - wanted) * direction > 0);
  seek(ticks.sort((a, b) => (a - b) * direction)[0] ?? wanted);
}

const keys = new Map([
  [" ", togglePlay],
  ["ArrowLeft", (event) => step(event.shiftKey ? -10 : -1)],
  ["ArrowRight", (event) => step(event.shiftKey ? 10 : 1)],
  ["ArrowUp", () => goToMarker(-1)],
  ["ArrowDown", () => goToMarker(1)],
  ["Home", () => seek(first)],
  ["End", () => seek(last)],
]);
addEventListener("keydown", (event) => {
  if (!keys.has(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.target.matches?.("select, input[type=text]") || (event.target === byId("loop") && event.key === " ")) return;
  event.preventDefault();
  keys.get(event.key)(event);
});
byId("play").onclick = togglePlay;
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("marker-back").onclick = () => goToMarker(-1);
byId("marker-forward").onclick = () => goToMarker(1);
byId("speed").onchange = byId("sound").onchange = listen;
byId("timeline").onpointerdown = (event) => {
  byId("timeline").setPointerCapture(event.pointerId);
  seek(tickUnder(event, true));
};
byId("timeline").onpointermove = (event) => {
  if (byId("timeline").hasPointerCapture(event.pointerId)) seek(tickUnder(event, false));
};
new ResizeObserver(drawTimeline).observe(byId("timeline"));
dark.onchange = drawTimeline;
