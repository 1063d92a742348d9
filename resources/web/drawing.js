// Leaves out the drawing in a run without pictures, and tells view.js where a 2D game draws.

const drawing = { wasSkipped: new WeakSet(), isReadBack: false, context: null, tick: -1, isInPage: false };
const WEBGL_DRAWS = ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"];

/** For each WebGL context that the browser would clear between frames: the buffers that are left from the last one. */
const uncleared = new WeakMap();

wrap(HTMLCanvasElement.prototype, "getContext", (original) => function (kind, options) {
  // Otherwise the browser may clear the canvas before its picture is taken.
  const kept = start.pictures && /webgl/.test(kind) ? { ...options, preserveDrawingBuffer: true } : options;
  const context = original.call(this, kind, kept);
  if (context && kept !== options && !options?.preserveDrawingBuffer && !uncleared.has(context)) {
    uncleared.set(context, { tick: -1, buffers: 0 });
  }
  return context;
});

/** A game may draw thousands of times in a tick, so the browser is asked only once for each. */
function isInPage(context) {
  if (context !== drawing.context || clock.tick !== drawing.tick) {
    Object.assign(drawing, { context, tick: clock.tick, isInPage: context.canvas.isConnected === true });
    if (drawing.isInPage && !start.draws) drawing.wasSkipped.add(context.canvas);
  }
  return drawing.isInPage;
}

/** A canvas that is not in the page is often drawn only to be read, so it is always drawn. */
function skipWithoutPictures(owner, names) {
  for (const name of names) {
    wrap(owner, name, (original) => function (...given) {
      if (!isInPage(this)) original.apply(this, given);
    });
  }
}

if (!start.draws) {
  const flat = CanvasRenderingContext2D.prototype;
  const noteReading = (canvas) => (drawing.isReadBack ||= drawing.wasSkipped.has(canvas));
  skipWithoutPictures(flat, ["clearRect", "drawImage", "fill", "fillRect", "fillText", "stroke", "strokeRect", "strokeText"]);
  after(flat, ["getImageData"], (context) => noteReading(context.canvas));
  after(HTMLCanvasElement.prototype, ["toDataURL", "toBlob"], noteReading);
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    skipWithoutPictures(prototype, [...WEBGL_DRAWS, "clear", "blitFramebuffer"]);
    after(prototype, ["readPixels"], (context) => noteReading(context.canvas));
  }
}

/** Notes that the game is done with these buffers of its canvas. Returns those that it had not touched in this tick. */
function takeUncleared(gl, buffers) {
  const left = uncleared.get(gl);
  if (!left) return 0;
  if (left.tick !== clock.tick) Object.assign(left, { tick: clock.tick, buffers: -1 });
  const taken = left.buffers & buffers;
  if (!taken || gl.getParameter(gl.FRAMEBUFFER_BINDING)) return 0;
  left.buffers &= ~taken;
  return taken;
}

/** A game that counts on the browser to clear its canvas would draw each picture over the last. */
function clearAsTheBrowserWould(gl) {
  const buffers = takeUncleared(gl, gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  if (!buffers) return;
  const [colour, writesDepth] = [gl.COLOR_CLEAR_VALUE, gl.DEPTH_WRITEMASK].map((each) => gl.getParameter(each));
  gl.clearColor(0, 0, 0, 0);
  gl.depthMask(true);
  gl.clear(buffers);
  gl.clearColor(...colour);
  gl.depthMask(writesDepth);
}

if (start.pictures) {
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    after(prototype, ["clear"], (gl, _, [buffers]) => takeUncleared(gl, buffers));
    after(prototype, ["clearBufferfv"], (gl, _, [kind]) => takeUncleared(gl, kind === gl.COLOR ? gl.COLOR_BUFFER_BIT : 0));
    after(prototype, ["blitFramebuffer"], (gl, _, given) => takeUncleared(gl, given[8]));
    for (const name of WEBGL_DRAWS) {
      wrap(prototype, name, (original) => function (...given) {
        clearAsTheBrowserWould(this);
        original.apply(this, given);
      });
    }
  }
}

for (const name of ["arc", "ellipse", "fillRect", "moveTo", "rect", "roundRect", "translate"]) {
  wrap(CanvasRenderingContext2D.prototype, name, (original) => function (...given) {
    if (isInPage(this)) noteDrawing(this, given[0], given[1]);
    original.apply(this, given);
  });
}

wrap(CanvasRenderingContext2D.prototype, "drawImage", (original) => function (...given) {
  const at = given.length > 5 ? 5 : 1;
  if (isInPage(this)) noteDrawing(this, given[at], given[at + 1]);
  original.apply(this, given);
});
