// What every page shares: its data, and helpers that build its elements.

"use strict";

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);
const NAMES = ["A", "B"];

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function addRow(table, tag, cells) {
  const row = add(table, "tr");
  for (const cell of cells) add(row, tag, "", cell);
}

function addTitle(parent, side, name) {
  const title = add(parent, "div", "title");
  add(title, "b", "badge", name);
  add(title, "h2", "", side.label).title = side.label ?? "";
  add(title, "span", `chip ${side.mark ?? ""}`, side.mark);
}

function addRows(parent, title, rows) {
  if (!rows.length) return;
  const table = add(parent, "table");
  addRow(table, "th", [title, ""]);
  for (const row of rows) addRow(table, "td", row);
}

// A reason is prose, so it goes under the choice that it explains, and gets the whole width.
function addReasons(parent, title, reasons) {
  if (!reasons.length) return;
  const list = add(parent, "div", "reasons");
  add(list, "h3", "", title);
  for (const [choice, reason] of reasons) {
    add(list, "p", "dim", choice);
    if (reason) add(list, "p", "note", reason);
  }
}

function showDetails({ cautions, changes, sides }) {
  byId("details").replaceChildren();
  const compared = add(byId("details"), "section");
  for (const caution of cautions) add(compared, "p", "warn", caution);
  const table = add(compared, "table", "changes numbers");
  for (const [title, rows] of changes) {
    if (rows.length) addRow(table, "th", [title, "A", "B", "B − A"]);
    for (const row of rows) addRow(table, "td", row);
  }
  sides.forEach((side, index) => {
    const card = add(byId("details"), "section", NAMES[index]);
    addTitle(card, side, NAMES[index]);
    for (const note of side.notes) add(card, "p", "note", note);
    addRows(card, "Tuning", side.tuning);
    addReasons(card, "Chosen", side.wins);
    addRows(card, "Run", [["Key", side.key], ...side.facts]);
    for (const warning of side.warnings) add(card, "p", "warn", warning);
  });
}

function bytesIn(piece) {
  const text = atob(piece.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
