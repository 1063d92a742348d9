// The gallery: a scenario's decision and runs, of which any two go side by side.

let scenario, chosen;

function difference(a, b) {
  if (!a || !b || a[1] === null || b[1] === null || a[2] !== b[2]) return "—";
  const size = Math.abs(b[1] - a[1]);
  return size < 1e-9 ? "0" : (b[1] < a[1] ? "−" : "+") + Number(size < 0.001 ? size.toPrecision(2) : size.toFixed(3));
}

function compared(runs) {
  const cautions = runs[0].rate === runs[1].rate ? [] : ["The tick rates differ, so one tick is not one moment."];
  const changes = Object.keys(runs[0].numbers).map((title) => {
    const [a, b] = runs.map((run) => new Map(run.numbers[title]));
    const names = [...new Set([...a.keys(), ...b.keys()])].filter((name) => title !== "Tuning" || a.get(name)?.[0] !== b.get(name)?.[0]);
    const unlike = names.filter((name) => a.has(name) && b.has(name) && a.get(name)[2] !== b.get(name)[2]);
    cautions.push(...unlike.map((name) => `“${name}” is not measured alike, so it is not subtracted.`));
    if (title === "Tuning" && names.length > 1) cautions.push(`${names.length} tuning values differ, so any of them may be what you feel.`);
    return [title, names.map((name) => [name, a.get(name)?.[0] ?? "—", b.get(name)?.[0] ?? "—", difference(a.get(name), b.get(name))])];
  });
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
  const run = page.runs[index], row = add(byId("runs"), "div", "run");
  NAMES.forEach((name, slot) => {
    const button = add(row, "button", name, name);
    Object.assign(button.dataset, { slot, run: index });
    button.ariaLabel = `Show ${run.label} as ${name}`;
    button.onclick = () => choose(chosen[1 - slot] === index ? chosen.toReversed() : chosen.with(slot, index));
  });
  const text = add(row, "div");
  add(text, "b", "", `${index === scenario.best ? "★ " : ""}${run.label}`).title = run.label;
  const measured = new Map(run.numbers.Measures).get("measured")[0];
  add(text, "span", "dim", [run.mark, measured, run.time].filter(Boolean).join(" · "));
}

function showDecision() {
  const best = page.runs[scenario.best], box = byId("decision");
  box.replaceChildren();
  box.hidden = !best && !scenario.ballots.length;
  if (best) {
    const title = add(box, "div");
    add(title, "h2", "", `★ The best is “${best.label}”`);
    for (const note of best.notes) add(title, "p", "note B", note);
    addRows(box, "Its tuning", best.tuning);
    addRows(box, "What it beat, and why", best.wins);
  }
  addRows(box, "Colleagues", scenario.ballots);
}

function showScenario(index) {
  [scenario, wanted] = [page.scenarios[index], 0];
  byId("runs").replaceChildren();
  scenario.runs.forEach(addRun);
  showDecision();
  choose(scenario.first);
}

byId("scenario").textContent = page.title;
page.scenarios.forEach((each) => add(byId("scenarios"), "option", "", `${each.name} (${each.runs.length})`));
byId("scenarios").onchange = (event) => {
  showScenario(event.target.selectedIndex);
  event.target.blur();
};
byId("scenarios").hidden = byId("runs").hidden = false;
showScenario(0);
