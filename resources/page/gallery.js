// The gallery: a scenario's decision and runs, of which any two go side by side.

let scenario, chosen;

// A reading is one of a run's numbers: its text, its value or null, and how it was measured.
function readingsOf(run, title) {
  return new Map(run.numbers[title].map(([name, [text, value, method]]) => [name, { text, value, method }]));
}

function difference(a, b) {
  if (!a || !b || a.value === null || b.value === null || a.method !== b.method) return "—";
  const size = Math.abs(b.value - a.value);
  if (size < 1e-9) return "0";
  const sign = b.value < a.value ? "−" : "+";
  return sign + Number(size < 0.001 ? size.toPrecision(2) : size.toFixed(3));
}

function compared(runs) {
  const cautions = [];
  const changes = [];
  if (runs[0].rate !== runs[1].rate) cautions.push("The tick rates differ, so one tick is not one moment.");
  for (const title of Object.keys(runs[0].numbers)) {
    const [inA, inB] = runs.map((run) => readingsOf(run, title));
    const rows = [];
    for (const name of new Set([...inA.keys(), ...inB.keys()])) {
      const a = inA.get(name), b = inB.get(name);
      if (title === "Tuning" && a?.text === b?.text) continue;
      if (a && b && a.method !== b.method) cautions.push(`“${name}” is not measured alike, so it is not subtracted.`);
      rows.push([name, a?.text ?? "—", b?.text ?? "—", difference(a, b)]);
    }
    if (title === "Tuning" && rows.length > 1) cautions.push(`${rows.length} tuning values differ, so any of them may be what you feel.`);
    changes.push([title, rows]);
  }
  return { cautions, changes, sides: runs };
}

function choose(pair) {
  chosen = pair;
  const runs = pair.map((index) => page.runs[index]);
  for (const button of byId("runs").querySelectorAll("button")) {
    button.ariaPressed = String(pair[button.dataset.slot] === Number(button.dataset.run));
  }
  showDetails(compared(runs));
  presentRuns(runs, scenario.marks, playing);
}

function addRun(index) {
  const run = page.runs[index];
  const row = add(byId("runs"), "div", "run");
  NAMES.forEach((name, slot) => {
    const button = add(row, "button", name, name);
    Object.assign(button.dataset, { slot, run: index });
    button.ariaLabel = `Show ${run.label} as ${name}`;
    button.onclick = () => {
      const isInOtherSlot = chosen[1 - slot] === index;
      choose(isInOtherSlot ? chosen.toReversed() : chosen.with(slot, index));
    };
  });
  const text = add(row, "div");
  add(text, "b", "", `${index === scenario.best ? "★ " : ""}${run.label}`);
  add(text, "span", "dim", [run.mark, run.leading].filter(Boolean).join(" · "));
  add(text, "span", "dim", run.time);
}

function showDecision() {
  const best = page.runs[scenario.best];
  const [title, box] = byId("decision").children;
  byId("decision").hidden = !best;
  box.replaceChildren();
  if (!best) return;
  title.textContent = `★ The best is “${best.label}”`;
  addRows(box, "Its tuning", best.tuning);
  addReasons(box, "What it beat, and why", best.wins);
  if (best.notes.length) {
    const notes = add(box, "div", "B");
    add(notes, "h3", "", "Notes");
    for (const note of best.notes) add(notes, "p", "note", note);
  }
}

function showColleagues() {
  const { colleagues } = scenario;
  const box = byId("colleagues");
  box.hidden = byId("to-colleagues").hidden = !colleagues;
  box.replaceChildren();
  if (!colleagues) return;
  byId("to-colleagues").textContent = colleagues.summary;
  add(box, "h2", "", colleagues.summary);
  const totals = add(box, "table", "numbers");
  addRow(totals, "th", ["Run", "Won", "Lost", "Tied"]);
  for (const row of colleagues.totals) addRow(totals, "td", row);
  const people = add(box, "div", "people");
  for (const [name, choices] of colleagues.choices) addReasons(people, name, choices);
}

function showScenario(index) {
  scenario = page.scenarios[index];
  wanted = 0;
  byId("runs").replaceChildren();
  scenario.runs.forEach(addRun);
  showDecision();
  showColleagues();
  choose(scenario.first);
}

byId("scenario").textContent = page.title;
page.scenarios.forEach((each) => add(byId("scenarios"), "option", "", `${each.name} (${each.runs.length})`));
byId("scenarios").onchange = (event) => showScenario(event.target.selectedIndex);
// On a small screen the decision starts folded, so that the pictures are in sight.
byId("decision").open = matchMedia("(min-width: 901px) and (min-height: 800px)").matches;
byId("scenarios").hidden = byId("runs").hidden = false;
showScenario(0);
