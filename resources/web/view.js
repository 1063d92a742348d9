// Finds the camera: the 12 numbers that take a place in the world to a pixel of the picture.
//
// three.js and Phaser are asked. For a plain 2D canvas, what is drawn near the player shows the transform. That counts only
// if it keeps its distance from the player as the player moves, which the scenery does not.

const NEAR = 64;
const MOST_NEAR_DRAWINGS = 32;
const LEAST_AGREEMENT = 0.6;

const view = { is3d: false, three: null, flat: null, moves: 0, agreements: 0, isAsked: false };
let sketch = null;
let lastSketch = null;

// three.js tells the browser's tools of each renderer that is made.
window.__THREE_DEVTOOLS__ = new EventTarget();
window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail: renderer }) => {
  if (!renderer.domElement) return;
  after(renderer, ["render"], (_, __, [scene, camera]) => {
    // Effects and overlays are drawn as small scenes of their own.
    const size = scene.isScene ? scene.children.length : 0;
    const isMain = !view.three || view.three.tick !== clock.tick || size > view.three.size;
    if (size && isMain) view.three = { camera, canvas: renderer.domElement, tick: clock.tick, size };
  });
});

/** A game either moves the canvas by its camera, or takes the track `camera` off each place itself. */
function beginSketch() {
  const hero = heroNow();
  const camera = readers.get("camera")?.();
  const shifts = isPoint(camera) ? [{ x: camera.x, y: camera.y }, { x: 0, y: 0 }] : [{ x: 0, y: 0 }];
  return { hero: hero && { x: hero.x, y: hero.y }, shifts, near: [] };
}

function noteDrawing(context, x, y) {
  sketch ??= beginSketch();
  const { hero, shifts, near } = sketch;
  if (!hero) return;
  for (const shift of shifts) {
    const dx = x + shift.x - hero.x;
    const dy = y + shift.y - hero.y;
    if (Math.abs(dx) < NEAR && Math.abs(dy) < NEAR) {
      // The player is drawn after the scenery, so the latest are kept.
      if (near.length === MOST_NEAR_DRAWINGS) near.shift();
      near.push({ dx, dy, shift, canvas: context.canvas, transform: context.getTransform() });
    }
  }
}

function followSketch() {
  const [now, before] = [sketch, lastSketch];
  sketch = null;
  if (!now?.hero) return;
  lastSketch = now;
  const moved = before ? Math.hypot(now.hero.x - before.hero.x, now.hero.y - before.hero.y) : 0;
  const leeway = Math.min(moved / 2, 1.5);
  const keptUp = (one) => before.near.some((other) => Math.hypot(one.dx - other.dx, one.dy - other.dy) < leeway);
  const following = moved ? now.near.filter(keptUp) : [];
  if (moved) view.moves++;
  if (following.length) view.agreements++;
  const aim = following.length ? { dx: 0, dy: 0 } : (view.flat ?? { dx: 0, dy: 0 });
  const distance = (one) => Math.hypot(one.dx - aim.dx, one.dy - aim.dy);
  const [nearest] = (following.length ? following : now.near).toSorted((a, b) => distance(a) - distance(b));
  view.flat = nearest ?? view.flat;
}

/** Three rows of four numbers, which give a pixel of the canvas. */
function toCanvas() {
  const hero = heroNow();
  const phaser = hero?.scene?.cameras?.main;
  if (view.three) {
    const { camera, canvas } = view.three;
    const clip = new DOMMatrix(camera.projectionMatrix.elements).multiply(new DOMMatrix(camera.matrixWorldInverse.elements));
    const numbers = [...clip.toFloat64Array()];
    const [x, y, , w] = [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((column) => numbers[column + row]));
    view.is3d = view.isAsked = true;
    const rows = [x.map((n, at) => ((w[at] + n) * canvas.width) / 2), y.map((n, at) => ((w[at] - n) * canvas.height) / 2), w];
    return { canvas, rows };
  }
  if (phaser) {
    const { x, y, width, height, zoom, rotation, midPoint } = phaser;
    const turned = new DOMMatrix().translate(x + width / 2, y + height / 2).rotate((rotation * 180) / Math.PI);
    view.isAsked = true;
    return flatRows(hero.scene.game.canvas, turned.scale(zoom).translate(-midPoint.x, -midPoint.y));
  }
  if (!view.flat) return null;
  const { canvas, transform, shift } = view.flat;
  return flatRows(canvas, transform.translate(-shift.x, -shift.y));
}

function flatRows(canvas, { a, b, c, d, e, f }) {
  return { canvas, rows: [[a, c, 0, e], [b, d, 0, f], [0, 0, 0, 1]] };
}

/** It is empty on a tick whose camera is not known. */
function projection() {
  const found = attempt(toCanvas);
  if (!found) return [];
  const { canvas, rows: [x, y, w] } = found;
  const whole = new DOMRect(0, 0, 1, 1);
  const [own, shown] = canvas === frame.canvas ? [whole, whole] : [contentBox(canvas), frameBox()];
  const [perX, perY] = [frame.size[0] / shown.width, frame.size[1] / shown.height];
  const numbers = [
    ...x.map((n, at) => ((n * own.width) / canvas.width + w[at] * (own.x - shown.x)) * perX),
    ...y.map((n, at) => ((n * own.height) / canvas.height + w[at] * (own.y - shown.y)) * perY),
    ...w,
  ];
  return numbers.every(Number.isFinite) ? numbers : [];
}

/** As in result.json. */
function viewFields() {
  const isSure = view.isAsked || (view.flat && view.agreements >= LEAST_AGREEMENT * view.moves);
  return isSure ? { projection: "projection", points: [...pointTracks], y_up: view.is3d } : {};
}
