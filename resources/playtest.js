// Runs before a page's own scripts, so that one seed always plays the same, and so that the driver can look at the page.
(seed) => {
  let state = 2166136261;
  for (const each of seed) state = Math.imul(state ^ each.codePointAt(0), 16777619);
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  window.__RUNBOX_PLAYTEST__ = { seed };

  const KNOWN_CONTROLS =
    "a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=radio], " +
    "[role=switch], [role=tab], [role=menuitem], [role=menuitemcheckbox], [role=treeitem]";
  const MOST_ELEMENTS = 5000;
  let clickable = [];

  function labelOf(element) {
    const text = element.innerText?.trim().split("\n")[0];
    const named = ["aria-label", "alt", "title", "value", "id", "class"].map((name) => element.getAttribute(name));
    return ([text, ...named].find(Boolean) ?? element.localName).replace(/\s+/g, " ").slice(0, 60);
  }

  function isSelected(element, selector) {
    try {
      return element.matches(selector);
    } catch {
      // The entry is a label, and no selector.
      return false;
    }
  }

  function hasLabel(element, label) {
    return labelOf(element).toLowerCase() === label.toLowerCase();
  }

  // A container has the label of its first line, so only the innermost element with a label is meant by it.
  function isAdded(element, entries) {
    return entries.some(
      (entry) =>
        isSelected(element, entry) ||
        (hasLabel(element, entry) && ![...element.children].some((child) => hasLabel(child, entry))),
    );
  }

  function isAvoided(element, entries) {
    if (element && entries.some((entry) => hasLabel(element, entry))) return true;
    for (let each = element; each; each = each.parentElement) {
      if (entries.some((entry) => isSelected(each, entry))) return true;
    }
    return false;
  }

  function hasPointer(element) {
    return getComputedStyle(element).cursor === "pointer";
  }

  // The cursor is inherited, so the control is the outermost element that has it.
  function looksClickable(element) {
    return Boolean(element.onclick) || (hasPointer(element) && !hasPointer(element.parentElement));
  }

  function canBeHit(element) {
    const box = element.getBoundingClientRect();
    if (!box.width || !box.height || !element.checkVisibility({ visibilityProperty: true })) return false;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const onTop = document.elementFromPoint(x, y);
    if (onTop) return element.contains(onTop);
    // It is outside the window, and counts if scrolling can bring it in.
    const page = document.documentElement;
    const [left, top] = [x + scrollX, y + scrollY];
    return left >= 0 && top >= 0 && left < page.scrollWidth && top < page.scrollHeight;
  }

  // Each element's attributes, by where it is in the page.
  function attributesOf(elements) {
    const places = new Map();
    const counts = new Map();
    const attributes = {};
    for (const element of elements) {
      const parent = element.parentElement;
      counts.set(parent, (counts.get(parent) ?? 0) + 1);
      places.set(element, element.id || `${places.get(parent)}/${counts.get(parent)}`);
      attributes[`element ${places.get(element)}`] = [...element.attributes].map((each) => each.value).join(" ");
    }
    return attributes;
  }

  // Animations run on the real clock, so they are taken to their end, or held at their start if they have none.
  function settle() {
    for (const animation of document.getAnimations()) {
      try {
        animation.finish();
      } catch {
        animation.pause();
        animation.currentTime = 0;
      }
    }
  }

  function look({ controls, avoid, points }) {
    settle();
    const elements = [...document.querySelectorAll("body *")].slice(0, MOST_ELEMENTS);
    clickable = elements.filter(
      (each) =>
        (looksClickable(each) || isAdded(each, controls)) &&
        !each.closest(KNOWN_CONTROLS) &&
        canBeHit(each) &&
        !isAvoided(each, avoid),
    );
    return {
      markup: document.documentElement?.innerHTML ?? "",
      words: document.body?.innerText ?? "",
      has_canvas: Boolean(document.querySelector("canvas")),
      clickable: clickable.map(labelOf),
      points: points.filter(([x, y]) => !isAvoided(document.elementFromPoint(x, y), avoid)),
      attributes: attributesOf(elements),
    };
  }

  // A player clicks on a game before pressing its keys.
  function focusCanvas() {
    if (document.activeElement !== document.body) return;
    document.querySelector("canvas[tabindex]")?.focus({ preventScroll: true });
  }

  // A ring around the canvas would pass for the game's answer to a key.
  const noFocusRing = new CSSStyleSheet();
  noFocusRing.replaceSync("canvas:focus { outline: none }");
  document.adoptedStyleSheets = [noFocusRing];

  window.__RUNBOX_DRIVER__ = { look, settle, isAvoided, focusCanvas, clickableAt: (index) => clickable[index] };
}
