"""Someone who looks at a page, and uses it with a finger or the mouse."""

from typing import NamedTuple

HELPERS = """
const element = (id) => document.getElementById(id);
const until = async (condition) => {
  const deadline = performance.now() + 60000;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error(`in vain: ${condition}, at tick ${element("tick").textContent}`);
    await new Promise((done) => setTimeout(done, 20));
  }
};
const painted = async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
};
"""


class Box(NamedTuple):
    """Where something is on the screen."""

    left: float
    top: float
    width: float
    height: float

    def point(self, across=0.5):
        return self.left + self.width * across, self.top + self.height / 2


class Visitor:
    def __init__(self, browser):
        self.browser = browser

    def run(self, script):
        return self.browser.run(HELPERS + script)

    def text(self, selector):
        return self.run(f"return document.querySelector({selector!r}).innerText")

    def box(self, selector):
        script = f"const box = document.querySelector({selector!r}).getBoundingClientRect();"
        return Box(*self.run(script + "return [box.left, box.top, box.width, box.height]"))

    def scroll_to(self, selector):
        self.run(f'document.querySelector({selector!r}).scrollIntoView({{ block: "nearest" }}); await painted()')
        return self.box(selector)

    def drag(self, start, end):
        """Returns once the page has seen the press end. A press that scrolls the page ends with a cancel."""
        self.run("""
        window.hasLifted = false;
        for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (window.hasLifted = true));""")
        self.browser.drag(start, end)
        self.run("await until(() => window.hasLifted); await painted()")

    def tap(self, selector, across=0.5):
        """A click, on a desktop."""
        point = self.scroll_to(selector).point(across)
        self.run('window.hasClicked = false; addEventListener("click", () => (window.hasClicked = true), true)')
        self.browser.drag(point, point)
        self.run("await until(() => window.hasClicked)")

    def out_of_sight(self, *selectors):
        """Those that are not wholly on the screen."""
        screen = self.browser.screen
        found = []
        for selector in selectors:
            left, top, width, height = self.box(selector)
            if not (0 <= left < left + width <= screen.width and 0 <= top < top + height <= screen.height):
                found.append(selector)
        return found

    def scrolls_sideways(self):
        return self.run("return document.documentElement.scrollWidth") > self.browser.screen.width
