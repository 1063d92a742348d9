// The timeline of the pair that is presented.

const LEFT = page.lanes?.length ? 220 : 28, RIGHT = 10, LANE = 34, SNAP = 6;
const dark = matchMedia("(prefers-color-scheme: dark)");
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
    const top = index * LANE, name = NAMES[index];
    const band = (start, end, fill) => {
      const [left, right] = [xOf(start + side.offset), xOf(end + side.offset)];
      pen.fillStyle = fill;
      pen.fillRect(left, top, right - left, 30);
      return [left, right];
    };
    band(0, side.frames, color("raised"));
    if (side.span) {
      pen.globalAlpha = 0.22;
      const [left, right] = band(side.span[0], side.span[1], color(name));
      pen.globalAlpha = 1;
      const [from, to] = widestGap(left, right, side.markers.map(([tick]) => xOf(tick)));
      if (pen.measureText(side.span[2]).width + 20 < to - from) {
        const value = add(byId("values"), "span", name, side.span[2]);
        Object.assign(value.style, { left: `${(from + to) / 2}px`, top: `${top + 6}px` });
      }
    }
    pen.fillStyle = color(name);
    pen.fillText(name, 8, top + 19);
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
