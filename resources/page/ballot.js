// The ballot: blind pairs, one after another. The browser remembers the choices.

const KEY = `runbox-ballot-${page.id}`;
// A click that was on its way when the pair changed was not meant for the new one.
const GUARD_MS = 400;
let ballot = { by: "", pairs: page.pairs.map((pair) => (Math.random() < 0.5 ? pair : pair.toReversed())), choices: [] };
let at = 0, since = 0, unsaved = false;

function remember() {
  try {
    localStorage.setItem(KEY, JSON.stringify(ballot));
  } catch {
    // Storage may be forbidden. Leaving the page still asks first.
  }
}

function showProgress() {
  const done = ballot.choices.filter(Boolean).length, all = ballot.pairs.length;
  byId("divergence").textContent = `Pair ${at + 1} of ${all} · ${page.runs[ballot.pairs[at][0]].scenario}`;
  for (const button of answers) button.ariaPressed = String(ballot.choices[at]?.answer === button.value);
  byId("earlier").disabled = at === 0;
  byId("later").disabled = at === all - 1;
  byId("save").disabled = !done;
  byId("save").classList.toggle("primary", done === all);
  byId("saved").textContent = done < all ? `${done} of ${all} chosen.` : "All are chosen. Save them, and send the file back.";
}

function showPair(index) {
  [at, wanted, since] = [index, 0, performance.now()];
  byId("why").value = ballot.choices[at]?.note ?? "";
  showProgress();
  presentRuns(ballot.pairs[at].map((run) => page.runs[run]), page.marks, true);
}

function change(fields) {
  ballot.choices[at] = { ...ballot.choices[at], ...fields, note: byId("why").value.trim(), at: new Date().toISOString() };
  [unsaved, ballot.saved] = [true, false];
  remember();
}

function vote(answer) {
  if (performance.now() - since < GUARD_MS || shown === null) return;
  if (byId("trouble").textContent) return (byId("saved").textContent = "There is nothing to choose between without the pictures.");
  const [a, b] = ballot.pairs[at].map((run) => page.runs[run].token);
  change({ a, b, answer });
  byId("resume").hidden = true;
  const open = ballot.pairs.map((_, index) => index).filter((index) => !ballot.choices[index]);
  if (open.length) showPair(open.find((index) => index > at) ?? open[0]);
  else showProgress();
}

function save() {
  if (!byId("name").reportValidity()) return;
  const file = { ...page.file, by: ballot.by.trim(), choices: ballot.choices.filter(Boolean) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `ballot-${file.by.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();
  [unsaved, ballot.saved] = [false, true];
  remember();
  byId("saved").textContent = `Saved as ${link.download}. Send that file back.`;
}

function takeUp(kept) {
  ballot = kept;
  byId("name").value = ballot.by;
  showPair(Math.max(ballot.pairs.findIndex((_, index) => !ballot.choices[index]), 0));
}

let kept = null;
try {
  kept = JSON.parse(localStorage.getItem(KEY));
} catch {
  // It starts afresh.
}
// After a ballot is saved, the next reader may be someone else.
byId("resume").hidden = !kept?.saved;
byId("resume").textContent = `Go on as ${kept?.by}`;
byId("resume").onclick = () => {
  byId("resume").hidden = true;
  takeUp(kept);
};
const answers = [...document.querySelectorAll("#answers button[value]")];
answers.forEach((button, index) => {
  button.onclick = () => vote(button.value);
  keys.set(String(index + 1), (event) => event.repeat || vote(button.value));
});
byId("name").oninput = () => {
  ballot.by = byId("name").value;
  if (ballot.choices.length) remember();
};
byId("why").oninput = () => ballot.choices[at] && change({});
byId("earlier").onclick = () => showPair(at - 1);
byId("later").onclick = () => showPair(at + 1);
byId("save").onclick = save;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
byId("scenario").textContent = "Which feels better?";
byId("answers").hidden = byId("sending").hidden = false;
byId("loop").checked = true;
takeUp(kept && !kept.saved ? kept : ballot);
