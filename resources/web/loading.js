// No time passes while anything loads, so what the page asks for arrives on the same tick in every run.

const MOST_LOADING_MS = 20000;
const loads = { open: 0, areStirred: false, onIdle: null, wereTooSlow: false };

/** The clock waits for this promise. Returns it. */
function loading(promise) {
  let isOver = false;
  const end = () => {
    if (isOver) return;
    isOver = true;
    real.clearTimeout(limit);
    loads.open--;
    if (!loads.open) loads.onIdle?.();
  };
  const limit = real.setTimeout(() => {
    loads.wereTooSlow = true;
    end();
  }, MOST_LOADING_MS);
  loads.open++;
  promise.then(end, end);
  return promise;
}

function loadingUntil(target, ...kinds) {
  loading(new Promise((done) => kinds.forEach((kind) => target.addEventListener(kind, done, { once: true }))));
}

/** Observers and the events of animations are only served when the browser really draws. */
function loadingUntilDrawn() {
  loading(new Promise((done) => real.requestAnimationFrame(() => real.requestAnimationFrame(done))));
}

const turns = new MessageChannel();

/** This one goes before the browser's own drawing, which nobody needs between two ticks. */
function nextUrgentTask() {
  return real.postTask(() => {}, { priority: "user-blocking" });
}

/** This one comes after the messages that the page has sent to itself. */
function nextTask() {
  return new Promise((done) => {
    turns.port1.onmessage = done;
    real.postMessage.call(turns.port2, null);
  });
}

const MOST_STIRRED_TASKS = 100;

/** Lets the page's promises and messages run, and all that it has asked for arrive. */
async function settle() {
  let stirredTasks = 0;
  do {
    if (loads.open) await new Promise((done) => (loads.onIdle = done));
    const wereStirred = loads.areStirred;
    loads.areStirred = false;
    await (wereStirred ? nextTask() : nextUrgentTask());
  } while (loads.open || (loads.areStirred && ++stirredTasks < MOST_STIRRED_TASKS));
}

/** Calls `note(object, ...its arguments)` after each call of these methods. */
function after(owner, names, note) {
  for (const name of names) {
    wrap(owner, name, (original) => function (...given) {
      const result = original.apply(this, given);
      note(this, result, given);
      return result;
    });
  }
}

function afterSetting(owner, name, note) {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    ...original,
    set(value) {
      original.set.call(this, value);
      note(this);
    },
  });
}

for (const [owner, ...names] of [
  [window, "fetch", "createImageBitmap"],
  [Response.prototype, "arrayBuffer", "blob", "bytes", "json", "text"],
  [ReadableStreamDefaultReader.prototype, "read"],
  [Blob.prototype, "arrayBuffer", "text"],
  [HTMLImageElement.prototype, "decode"],
  [BaseAudioContext.prototype, "decodeAudioData"],
  [OfflineAudioContext.prototype, "startRendering"],
  [FontFace.prototype, "load"],
  [Object.getPrototypeOf(document.fonts), "load"],
  [WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
]) {
  after(owner, names, (_, promise) => loading(promise));
}

after(XMLHttpRequest.prototype, ["send"], (request) => {
  if (request.readyState !== XMLHttpRequest.DONE) loadingUntil(request, "loadend");
});
after(FileReader.prototype, ["readAsArrayBuffer", "readAsDataURL", "readAsText"], (reader) => {
  loadingUntil(reader, "loadend");
});
after(IDBFactory.prototype, ["open"], (_, request) => loadingUntil(request, "success", "error", "blocked"));
after(IDBDatabase.prototype, ["transaction"], (_, transaction) => loadingUntil(transaction, "complete", "abort"));
after(MessagePort.prototype, ["postMessage"], () => (loads.areStirred = true));
after(window, ["postMessage"], () => (loads.areStirred = true));
after(ResizeObserver.prototype, ["observe"], loadingUntilDrawn);
after(IntersectionObserver.prototype, ["observe"], loadingUntilDrawn);

afterSetting(HTMLImageElement.prototype, "src", (image) => {
  if (image.getAttribute("src") && image.loading !== "lazy") loadingUntil(image, "load", "error");
});

function awaitMedia(media) {
  if (media.getAttribute("src") && media.preload !== "none") loadingUntil(media, "canplaythrough", "error", "abort");
}

afterSetting(HTMLMediaElement.prototype, "src", awaitMedia);
after(HTMLMediaElement.prototype, ["load"], awaitMedia);
window.Audio = new Proxy(Audio, {
  construct(Real, given, Made) {
    const media = Reflect.construct(Real, given, Made);
    awaitMedia(media);
    return media;
  },
});

function awaitScript(_parent, _result, [node]) {
  const isCode = node instanceof HTMLScriptElement && node.src && /^$|module|javascript/.test(node.type);
  if (isCode && node.isConnected) loadingUntil(node, "load", "error");
}

after(Node.prototype, ["appendChild", "insertBefore"], awaitScript);
after(Element.prototype, ["append"], awaitScript);

const animationStarts = new WeakMap();

/** Puts the page's CSS animations at the clock's time. One that the page has paused itself is left alone. */
function moveAnimations() {
  for (const animation of document.getAnimations()) {
    if (!animationStarts.has(animation)) {
      if (animation.playState !== "running") continue;
      animationStarts.set(animation, clock.ms);
      animation.pause();
    }
    if (animation.playState === "finished") continue;
    const age = (clock.ms - animationStarts.get(animation)) * animation.playbackRate;
    if (age < animation.effect.getComputedTiming().endTime) {
      animation.currentTime = age;
    } else {
      animation.finish();
      loadingUntilDrawn();
    }
  }
}
