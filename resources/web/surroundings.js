// What a page finds around it is the same in every run: its storage, its focus, and dialogs that never block.

const troubles = { error: null, leftFor: "", notTaped: new Set(), outside: "" };

sessionStorage.clear();
localStorage.clear();
history.replaceState(null, "");
window.name = "";
for (const [key, value] of Object.entries(start.storage)) localStorage.setItem(key, value);

window.alert = window.print = () => {};
window.confirm = () => true;
window.prompt = (_question, usual) => usual ?? "";
window.open = () => null;
Element.prototype.requestFullscreen = Element.prototype.webkitRequestFullscreen = () => Promise.resolve();
Document.prototype.hasFocus = () => true;
answer(Document.prototype, "hidden", () => false);
answer(Document.prototype, "visibilityState", () => "visible");

// What a page stores as it is left would be found by the next run in this tab.
const LEAVING = ["beforeunload", "pagehide", "unload"];

for (const kind of ["blur", "focus", "resize", "visibilitychange", "gamepadconnected", ...LEAVING]) {
  const isOfThePage = (event) => event.target === window || event.target === document;
  const hold = (event) => {
    if (!event.isTrusted || !isOfThePage(event)) return;
    event.stopImmediatePropagation();
    if (kind === "blur") releaseAll();
  };
  addEventListener(kind, hold, true);
}

navigation.addEventListener("navigate", (event) => {
  if (event.destination.sameDocument || !event.cancelable) return;
  event.preventDefault();
  if (event.downloadRequest === null) troubles.leftFor = event.destination.url;
});

function withoutOrigin(url) {
  return url.replace(`${location.origin}/`, "").replace(/\?.*/, "");
}

function noteError(what, file = "", line = 0) {
  troubles.error ??= { what: what.slice(0, 400).toWellFormed(), file, line };
}

addEventListener(
  "error",
  (event) => {
    if (event instanceof ErrorEvent) {
      // The browser's own message leaves out what a DOMException says.
      const what = event.error instanceof DOMException ? `Uncaught ${event.error}` : event.message;
      noteError(what, withoutOrigin(event.filename), event.lineno);
    } else if (event.target instanceof HTMLScriptElement) {
      noteError(`${withoutOrigin(event.target.src) || "A script"}, or one that it imports, can't be loaded`);
    }
  },
  true,
);
addEventListener("unhandledrejection", (event) => {
  // A sound that is stopped as it starts rejects its promise, and few games catch that.
  if (event.reason?.name !== "AbortError") noteError(String(event.reason));
});

window.WebSocket = new Proxy(WebSocket, {
  construct(Real, given, Made) {
    // Vite would load the page again whenever a file is saved.
    if (String(given[1]).startsWith("vite-")) return Object.assign(new EventTarget(), { send() {}, close() {} });
    troubles.outside ||= String(given[0]);
    return Reflect.construct(Real, given, Made);
  },
});

/** The address of something that the page asked of another server than ours. Data counts before a library. */
function outsideRequest() {
  const isOutside = (entry) => /^http/.test(entry.name) && !entry.name.startsWith(`${location.origin}/`);
  const entries = performance.getEntriesByType("resource").filter(isOutside);
  const first = entries.find((entry) => /fetch|xmlhttp/.test(entry.initiatorType)) ?? entries[0];
  return (troubles.outside || first?.name || "").replace(/\?.*/, "");
}
