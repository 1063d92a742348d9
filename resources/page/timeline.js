// The timeline of the pair that is presented. Its lanes come as shapes, which are only stretched and drawn here.

const RIGHT = 10, LANE = 34;
const dark = matchMedia("(prefers-color-scheme: dark)");
// The style sheet says how much is left of the lanes for their names, as that depends on the screen.
const gutter = () => parseFloat(getComputedStyle(byId("timeline")).getPropertyValue("--gutter"));
const room = () => byId("lanes").clientWidth - gutter() - RIGHT;
const xOf = (tick) => gutter() + (room() * (clamp(tick) - first)) / Math.max(last - first, 1);

const colorOfMark = (mark) => (dark.matches ? mark.on_dark : mark.on_light);

function drawMark(pen, mark, x, y) {
  pen.beginPath();
  for (const [dx, dy] of mark.corners) pen.lineTo(x + dx * 6, y + dy * 6);
  pen.closePath();
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [color("panel"), 2.5, "bevel"];
  pen.stroke();
  pen.fillStyle = colorOfMark(mark);
  pen.fill();
}

function penOf(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

function addTrack(lane) {
  const row = add(byId("tracks"), "div", "track");
  const heading = add(row, "div", "heading");
  add(heading, "b", "", lane.title).title = lane.title;
  const canvas = add(row, "canvas");
  canvas.style.height = `${lane.height}px`;
  return { lane, canvas, readouts: ["A", "B", ""].map((name) => add(heading, "span", name)) };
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

// A run's lane spans its own ticks. Each shape has its fields in the order of presentation/marker_lane.py.
function drawMarkerLane(pen, side, name, laneTop) {
  const start = xOf(side.offset), ownColor = color(name);
  const stretch = (room() * Math.max(side.frames, 1)) / Math.max(last - first, 1) / side.lane.width;
  const drawers = {
    LaneBar(left, top, width, height, alpha, event) {
      pen.fillStyle = event === null ? ownColor : colorOfMark(marks.get(event));
      pen.globalAlpha = alpha;
      pen.fillRect(start + left * stretch, laneTop + top, width * stretch, height);
      pen.globalAlpha = 1;
    },
    LaneMarker(x, y, event) {
      drawMark(pen, marks.get(event), start + x * stretch, laneTop + y);
    },
    // It is an element, so that the playhead passes behind it.
    LaneNumber(x, y, width, clear, text) {
      if (width >= clear * stretch) return;
      const value = add(byId("values"), "span", name, text);
      Object.assign(value.style, { left: `${start + x * stretch}px`, top: `${laneTop + y - 9}px` });
    },
  };
  for (const [type, ...fields] of side.lane.shapes) drawers[type](...fields);
}

function drawTimeline() {
  tracks.forEach(drawTrack);
  const pen = penOf(byId("lanes"));
  pen.font = "600 12px system-ui, sans-serif";
  pen.textAlign = "center";
  byId("values").replaceChildren();
  sides.forEach((side, index) => {
    const top = index * LANE, name = NAMES[index];
    pen.fillStyle = color(name);
    pen.fillText(name, 8, top + 19);
    drawMarkerLane(pen, side, name, top);
  });
  byId("legend").replaceChildren();
  for (const mark of data.marks.slice(0, 100)) {
    const entry = add(byId("legend"), "span");
    drawMark(penOf(add(entry, "canvas")), mark, 8, 8);
    entry.append(mark.kind);
  }
  byId("playhead").style.left = `${xOf(shown ?? first)}px`;
}
