// What of the page is pictured, and the picture of a canvas. Anything else is a screenshot, which the app takes.

const LONGEST_SIDE = 1920;
const JPEG_QUALITY = 0.95;
const CLEAR = "rgba(0, 0, 0, 0)";

/** Chosen on the run's first tick, with or without pictures: its size, and the part of the window that it shows. */
let frame = null;
let easel = null;

function isShown(element) {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  return box.width * box.height > 0 && box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
}

function hasText(element) {
  return [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
}

function paints(element) {
  if (element.matches("canvas, img, svg, video, iframe, input, button, progress") || hasText(element)) return true;
  const style = getComputedStyle(element);
  return style.backgroundColor !== CLEAR || style.backgroundImage !== "none" || parseFloat(style.borderTopWidth) > 0;
}

/** The page's canvas, if it shows nothing else. */
function onlyCanvas() {
  const canvas = [...document.querySelectorAll("canvas")].find(isShown);
  if (!canvas?.width || !canvas.height) return null;
  for (const element of document.querySelectorAll("body, body *")) {
    if (element === canvas || !isShown(element)) continue;
    if (element.contains(canvas) ? hasText(element) : paints(element)) return null;
  }
  return canvas;
}

function chooseFrame() {
  const canvas = onlyCanvas();
  const even = (side) => Math.max(2 * Math.ceil(side / 2), 2);
  if (!canvas) return { size: [even(innerWidth), even(innerHeight)], box: new DOMRect(0, 0, innerWidth, innerHeight) };
  const shrink = Math.min(LONGEST_SIDE / Math.max(canvas.width, canvas.height), 1);
  return { size: [even(canvas.width * shrink), even(canvas.height * shrink)], canvas };
}

/** Where a canvas's own pixels lie in the window. */
function contentBox(canvas) {
  const box = canvas.getBoundingClientRect();
  const { clientLeft, clientTop } = canvas;
  return new DOMRect(box.x + clientLeft, box.y + clientTop, box.width - 2 * clientLeft, box.height - 2 * clientTop);
}

function frameBox() {
  if (frame.canvas && !frame.canvas.isConnected) frame.canvas = onlyCanvas() ?? frame.canvas;
  if (frame.canvas && isShown(frame.canvas)) return contentBox(frame.canvas);
  return frame.box ?? new DOMRect(0, 0, innerWidth, innerHeight);
}

/** The colours behind a canvas, from the back. It is null if only the browser can draw how the canvas looks. */
function coloursBehind(canvas) {
  const colours = [];
  for (let element = canvas; element; element = element.parentElement) {
    const style = getComputedStyle(element);
    const isCovered = colours.some((colour) => colour.startsWith("rgb("));
    if (style.filter !== "none" || style.opacity !== "1" || (!isCovered && style.backgroundImage !== "none")) return null;
    colours.unshift(style.backgroundColor);
  }
  return ["white", ...colours];
}

/** Base64 of a JPEG, or null if this tick needs a screenshot. */
function pictureOfCanvas() {
  const colours = frame.canvas && onlyCanvas() === frame.canvas && coloursBehind(frame.canvas);
  if (!colours) return null;
  const [width, height] = frame.size;
  easel ??= Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", { alpha: false });
  for (const colour of colours.slice(colours.findLastIndex((each) => !each.startsWith("rgba(")))) {
    easel.fillStyle = colour;
    if (colour !== CLEAR) easel.fillRect(0, 0, width, height);
  }
  // A canvas that has drawn an image of another site can't be read.
  return attempt(() => {
    easel.drawImage(frame.canvas, 0, 0, width, height);
    return easel.canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1];
  });
}

function screenshotBox() {
  const { x, y, width, height } = frameBox();
  return { x: x + scrollX, y: y + scrollY, width, height, scale: 1 };
}
