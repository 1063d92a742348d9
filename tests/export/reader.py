"""A script that reads the tick and the pictures that a page shows."""

_TOOLS = """
const counter = document.getElementById("tick"), seen = [];
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const numberIn = (canvas) => {
  const { width, height } = canvas, pixels = canvas.getContext("2d").getImageData(0, 0, width, height).data;
  let number = 0;
  for (let bit = 0; bit < 14; bit++) {
    const along = (bit + 0.5) / 14, [x, y] = width > height ? [along, 1 / 8] : [1 / 8, 1 - along];
    number |= (pixels[(Math.floor(y * height) * width + Math.floor(x * width)) * 4 + 1] > 128) << bit;
  }
  return number;
};
const canvases = () => [...document.querySelectorAll(".stage canvas")];
const look = () => seen.push([Number(counter.textContent), ...canvases().map(numberIn)]);
const reach = (tick) => new Promise((done, fail) => {
  const check = () => counter.textContent === String(tick) && done();
  new MutationObserver(check).observe(counter, { childList: true });
  setTimeout(() => fail(new Error(`at ${counter.textContent}, not ${tick}`)), 60000);
  check();
});
"""


def reader_at(tick):
    """The script first waits for this tick."""
    return f"{_TOOLS}await reach({tick});\n"


READER = reader_at(0)
