"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { first, last, sides } = data;
const marks = new Map(data.marks.map((mark) => [mark.kind, mark]));
const dark = matchMedia("(prefers-color-scheme: dark)");
const clamp = (tick) => Math.max(first, Math.min(last, tick));

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function addRow(table, tag, cells) {
  const row = add(table, "tr");
  for (const cell of cells) add(row, tag, "", cell);
}

function addTitle(parent, side) {
  const title = add(parent, "div", "title");
  add(title, "b", "badge", side.name);
  add(title, "h2", "", side.label).title = side.label;
  add(title, "span", `chip ${side.mark ?? ""}`, side.mark);
}

function addSlot(side, index) {
  const slot = add(byId("slots"), "div", `slot ${side.name}`);
  addTitle(slot, side);
  const stage = add(slot, "div", "stage");
  const caption = add(slot, "div", "caption");
  const canvas = side.fault ? null : add(stage, "canvas");
  const box = data.reel?.boxes[index];
  if (canvas) [canvas.width, canvas.height] = box.slice(2);
  else add(stage, "p", "dim", side.fault);
  const texts = new Map();
  for (const [tick, , text] of side.markers) texts.set(tick, texts.has(tick) ? `${texts.get(tick)} · ${text}` : text);
  const doubts = add(stage, "div", "doubts");
  return { side, canvas, box, texts, doubts, events: add(caption, "span"), remark: add(caption, "span", "warn") };
}

function addDetails() {
  for (const id of ["scenario", "answer", "divergence"]) byId(id).textContent = data[id];
  byId("last").textContent = `/ ${last}`;
  for (const caution of data.cautions) add(byId("cautions"), "p", "warn", caution);
  for (const [title, rows] of data.changes) {
    if (rows.length) addRow(byId("changes"), "th", [title, "A", "B", "B − A"]);
    for (const row of rows) addRow(byId("changes"), "td", row);
  }
  for (const side of sides) {
    const card = add(byId("details"), "section", side.name);
    addTitle(card, side);
    for (const note of side.notes) add(card, "p", "note", note);
    const table = add(card, "table");
    for (const fact of [["Run", side.key], ...side.facts]) addRow(table, "td", fact);
    for (const warning of side.warnings) add(card, "p", "warn", warning);
  }
}

// The timeline

const LEFT = data.lanes.length ? 220 : 28, RIGHT = 10, LANE = 34, SNAP = 6;
const room = () => byId("lanes").clientWidth - LEFT - RIGHT;
const xOf = (tick) => LEFT + (room() * (clamp(tick) - first)) / Math.max(last - first, 1);

function drawMark(pen, mark, x, y) {
  pen.beginPath();
  for (const [dx, dy] of mark.corners) pen.lineTo(x + dx * 6.5, y + dy * 6.5);
  pen.fillStyle = dark.matches ? mark.on_dark : mark.on_light;
  pen.fill();
}

function penOf(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

// A marker on a digit or on the sign would make a value read as another. The marks come in rising order.
function widestGap(left, right, marks) {
  const edges = [left, ...marks.filter((x) => left < x && x < right), right];
  return edges.slice(1).map((x, at) => [edges[at], x]).reduce((a, b) => (b[1] - b[0] > a[1] - a[0] ? b : a));
}

const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

function addTrack(lane) {
  const row = add(byId("tracks"), "div", "track");
  const gutter = add(row, "div");
  add(gutter, "b", "", lane.title).title = lane.title;
  const canvas = add(row, "canvas");
  canvas.style.height = `${lane.height}px`;
  return { lane, canvas, readouts: ["A", "B", ""].map((name) => add(gutter, "span", name)) };
}

function drawTrack({ lane, canvas }) {
  const pen = penOf(canvas), stretch = canvas.clientWidth / lane.width;
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  for (const shape of lane.shapes) {
    pen.fillStyle = pen.strokeStyle = color(shape.color);
    pen.globalAlpha = shape.alpha ?? 1;
    const [left, width] = [shape.left * stretch, shape.width * stretch];
    if (shape.kind === "Box") pen.fillRect(left, shape.top, Math.max(width, 1), shape.height);
    if (shape.kind === "Dot") pen.fillRect(shape.x * stretch - 2, shape.y - 2, 4, 4);
    if (shape.kind === "Label") {
      const text = shape.texts.find((each) => pen.measureText(each).width <= width) ?? "";
      pen.fillText(text, left + (shape.centered ? (width - pen.measureText(text).width) / 2 : 0), shape.y);
    }
    if (shape.kind === "Line") {
      pen.beginPath();
      for (const [x, y] of shape.points) pen.lineTo(x * stretch, y);
      [pen.lineWidth, pen.lineJoin] = [shape.width, "bevel"];
      pen.stroke();
    }
  }
}

function drawTimeline() {
  tracks.forEach(drawTrack);
  const pen = penOf(byId("lanes"));
  pen.font = "600 12px system-ui, sans-serif";
  pen.textAlign = "center";
  byId("values").replaceChildren();
  sides.forEach((side, index) => {
    const top = index * LANE;
    const band = (start, end, fill) => {
      const [left, right] = [xOf(start + side.offset), xOf(end + side.offset)];
      pen.fillStyle = fill;
      pen.fillRect(left, top, right - left, 30);
      return [left, right];
    };
    band(0, side.frames, color("raised"));
    if (side.span) {
      pen.globalAlpha = 0.22;
      const [left, right] = band(side.span[0], side.span[1], color(side.name));
      pen.globalAlpha = 1;
      const [from, to] = widestGap(left, right, side.markers.map(([tick]) => xOf(tick)));
      if (pen.measureText(side.span[2]).width + 20 < to - from) {
        const value = add(byId("values"), "span", side.name, side.span[2]);
        Object.assign(value.style, { left: `${(from + to) / 2}px`, top: `${top + 6}px` });
      }
    }
    pen.fillStyle = color(side.name);
    pen.fillText(side.name, 8, top + 19);
    for (const [tick, kind] of side.markers) drawMark(pen, marks.get(kind), xOf(tick), top + 15);
  });
  byId("legend").replaceChildren();
  for (const mark of data.marks.slice(0, 100)) {
    const entry = add(byId("legend"), "span");
    drawMark(penOf(add(entry, "canvas")), mark, 8, 8);
    entry.append(mark.kind);
  }
  byId("playhead").style.left = `${xOf(shown ?? first)}px`;
}

function tickUnder(event, snap) {
  const { left, top } = byId("lanes").getBoundingClientRect();
  const exact = first + ((event.clientX - left - LEFT) / room()) * (last - first);
  let [best, distance] = [Math.round(exact), snap ? (SNAP / room()) * (last - first) : 0];
  for (const [tick] of sides[Math.max(Math.floor((event.clientY - top) / LANE), 0)]?.markers ?? []) {
    if (Math.abs(tick - exact) < distance) [best, distance] = [tick, Math.abs(tick - exact)];
  }
  return best;
}

// The pictures. Each one of the reel holds both runs and a bar code of its tick, and only that code names what is shown.

let reel = data.reel;
const video = document.createElement("video");
const snapshot = document.createElement("canvas").getContext("2d");
const strip = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

function loadReel() {
  const pieces = [...document.querySelectorAll(".reel")].map((piece) => {
    const text = atob(piece.textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    piece.remove();
    return bytes;
  });
  [snapshot.canvas.width, snapshot.canvas.height] = reel.size;
  [strip.canvas.width, strip.canvas.height] = [reel.size[0], 1];
  video.muted = video.playsInline = true;
  video.preload = "auto";
  video.onloadeddata = video.onseeked = update;
  video.onended = () => playing && reachEnd();
  video.onerror = () => dropReel("This browser can't play H.264 video, so there are no pictures.");
  video.src = URL.createObjectURL(new Blob(pieces, { type: "video/mp4" }));
}

function dropReel(reason) {
  byId("trouble").textContent = reason;
  video.pause();
  reel = shown = null;
  for (const slot of slots) slot.canvas?.remove();
  seek(wanted);
}

function takeSnapshot() {
  const { row, cell, bits } = reel.code;
  snapshot.drawImage(video, 0, 0, ...reel.size);
  strip.drawImage(snapshot.canvas, 0, -row);
  const pixels = strip.getImageData(0, 0, reel.size[0], 1).data;
  const lit = (at) => pixels[(at * cell + cell / 2) * 4 + 1] > 127;
  let index = 0;
  for (let bit = 0; bit < bits; bit++) {
    if (lit(bit) === lit(bits + bit)) return null;
    index |= lit(bit) << bit;
  }
  return first + index;
}

// Each value comes with the tick from which it holds.
const valueAt = (values, tick) => values.findLast(([from]) => from <= tick)[1];

function show(tick) {
  if (tick === shown) return;
  shown = tick;
  for (const { side, canvas, box, texts, events, remark, doubts } of slots) {
    if (reel) canvas?.getContext("2d").drawImage(snapshot.canvas, ...box, 0, 0, box[2], box[3]);
    events.textContent = events.title = texts.get(tick) ?? "";
    remark.textContent = valueAt(side.remarks, tick);
    doubts.replaceChildren();
    for (const doubt of valueAt(side.doubts, tick)) add(doubts, "span", "", doubt);
  }
  for (const { lane, readouts } of tracks) valueAt(lane.values, tick).forEach((text, at) => (readouts[at].textContent = text));
  byId("playhead").style.left = `${xOf(tick)}px`;
  byId("tick").textContent = byId("timeline").ariaValueNow = tick;
}

// The sound. The reel has A's on its left channel and B's on its right.

let ears = null, turn = 0;

function listen() {
  const choice = byId("sound").value;
  video.muted = !reel?.sound || !playing || choice === "off" || speed() !== 1;
  if (video.muted) return;
  if (!ears) {
    const context = new AudioContext(), splitter = context.createChannelSplitter(2);
    context.createMediaElementSource(video).connect(splitter);
    ears = sides.map((_, index) => splitter.connect(context.createGain(), index));
    for (const ear of ears) ear.connect(context.destination);
  }
  ears.forEach((ear, index) => (ear.gain.value = Number(index === (choice === "turn" ? turn : Number(choice)))));
}

// The transport

const MOST_UNREADABLE = 180;
let wanted = clamp(0), shown = null, sought = null, playing = false, clock = null, request = 0, unreadable = 0;
const speed = () => Number(byId("speed").value);

function followReel() {
  if (video.readyState < video.HAVE_CURRENT_DATA || video.seeking) return;
  if (sought !== wanted) {
    sought = wanted;
    // Aimed at its very start, rounding gives the picture before on a third of ticks.
    video.currentTime = (wanted - first + 0.5) / reel.rate;
    return;
  }
  const tick = takeSnapshot();
  unreadable = tick === null ? unreadable + 1 : 0;
  if (unreadable > MOST_UNREADABLE) dropReel("This browser does not let the page read its pictures, so none are shown.");
  if (tick === null) return;
  show(tick);
  if (!playing) return;
  if (!video.paused) sought = wanted = tick;
  else if (tick === wanted && !video.ended) video.play().catch((error) => error.name === "AbortError" || seek(wanted));
}

function followClock() {
  if (playing) {
    const now = performance.now();
    clock ??= now;
    const due = Math.floor(((now - clock) / 1000) * data.rate * speed());
    clock += (due * 1000) / (data.rate * speed());
    if (wanted + due > last) reachEnd();
    else wanted += due;
  }
  show(wanted);
}

function update() {
  if (reel) followReel();
  else followClock();
  cancelAnimationFrame(request);
  if (playing || shown !== wanted) request = requestAnimationFrame(update);
}

function seek(tick, play = false) {
  video.pause();
  [wanted, sought, clock, playing] = [clamp(tick), null, null, play];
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
  if (event.target instanceof HTMLSelectElement || (event.target === byId("loop") && event.key === " ")) return;
  event.preventDefault();
  keys.get(event.key)(event);
});
byId("play").onclick = togglePlay;
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("marker-back").onclick = () => goToMarker(-1);
byId("marker-forward").onclick = () => goToMarker(1);
byId("speed").onchange = byId("sound").onchange = () => {
  video.playbackRate = speed();
  listen();
};
byId("sound").hidden = !reel?.sound;
byId("timeline").onpointerdown = (event) => {
  byId("timeline").setPointerCapture(event.pointerId);
  seek(tickUnder(event, true));
};
byId("timeline").onpointermove = (event) => {
  if (byId("timeline").hasPointerCapture(event.pointerId)) seek(tickUnder(event, false));
};
Object.assign(byId("timeline"), { ariaValueMin: first, ariaValueMax: last });

const slots = sides.map(addSlot);
const tracks = data.lanes.map(addTrack);
addDetails();
new ResizeObserver(drawTimeline).observe(byId("timeline"));
dark.onchange = drawTimeline;
if (reel) loadReel();
update();
