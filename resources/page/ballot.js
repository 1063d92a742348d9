// The ballot: blind pairs, one after another.
//
// The browser remembers a ballot for each reader, numbered from 0. Each answer, reason and name is stored under a key of
// its own as soon as it is given, and is read from there whenever it is needed. So two tabs never overwrite each other.

// A click that was on its way when the pair changed was not meant for the new one.
const GUARD_MS = 400;

// Storage may be forbidden or full, so this tab also keeps what it wrote. Leaving the page asks first.
const written = new Map();
const notStored = new Set();
const storageKey = (key) => `runbox-ballot-${page.id}/${key}`;

function remember(key, value) {
  written.set(key, value);
  try {
    localStorage.setItem(storageKey(key), JSON.stringify(value));
    notStored.delete(key);
  } catch {
    notStored.add(key);
  }
}

function recall(key) {
  if (notStored.has(key)) return written.get(key);
  try {
    return JSON.parse(localStorage.getItem(storageKey(key))) ?? written.get(key);
  } catch {
    return written.get(key);
  }
}

// One reader's ballot. A pair is known by its index.
class Ballot {
  constructor(number) {
    this.number = number;
  }

  // Returns every ballot in which something was chosen or typed.
  static started() {
    const ballots = [];
    while (recall(`${ballots.length}/state`)) ballots.push(new Ballot(ballots.length));
    return ballots;
  }

  get name() {
    return recall(`${this.number}/name`) ?? "";
  }

  get isSaved() {
    return recall(`${this.number}/state`) === "saved";
  }

  get choices() {
    return page.pairs.map((_, index) => this.choice(index)).filter(Boolean);
  }

  choice(index) {
    const choice = recall(`${this.number}/choice/${index}`);
    return choice ? { ...choice, note: this.reason(index).trim() } : null;
  }

  reason(index) {
    return recall(`${this.number}/reason/${index}`) ?? "";
  }

  // Returns each pair's runs as A and B. They are shuffled once, so that a reason about "A" keeps its meaning.
  shuffledPairs() {
    const key = `${this.number}/pairs`;
    if (!recall(key)) remember(key, page.pairs.map((pair) => (Math.random() < 0.5 ? pair : pair.toReversed())));
    return recall(key);
  }

  setName(name) {
    this.change("name", name);
  }

  setChoice(index, { a, b, answer }) {
    this.change(`choice/${index}`, { a, b, answer, at: new Date().toISOString() });
  }

  setReason(index, reason) {
    this.change(`reason/${index}`, reason);
    // A choice with a new reason gets a new time, so that an import takes it for the later one.
    if (this.choice(index)) this.setChoice(index, this.choice(index));
  }

  change(key, value) {
    remember(`${this.number}/${key}`, value);
    remember(`${this.number}/state`, "unsaved");
    remember("last changed", this.number);
  }

  markSaved() {
    remember(`${this.number}/state`, "saved");
  }
}

const answerButtons = [...document.querySelectorAll("#answers button[value]")];
let ballot, pairs;
let pairIndex = 0;
let pairShownAt = 0;

function unansweredPairs() {
  return [...pairs.keys()].filter((index) => !ballot.choice(index));
}

function showOtherBallots() {
  byId("resume").replaceChildren();
  for (const other of Ballot.started()) {
    if (other.number === ballot.number) continue;
    const name = other.name.trim() || "the reader without a name";
    add(byId("resume"), "button", "", `Go on as ${name}`).onclick = () => openBallot(other);
  }
}

// Setting a field's value moves its cursor, so that is done only when it differs.
function showText(id, text) {
  if (byId(id).value !== text) byId(id).value = text;
}

function showProgress() {
  const done = ballot.choices.length;
  const isComplete = done === pairs.length;
  byId("save").disabled = done === 0;
  byId("save").classList.toggle("primary", isComplete);
  byId("sending").classList.toggle("due", isComplete);
  byId("saved").textContent = isComplete ? "All are chosen. Save them, and send the file back." : `${done} of ${pairs.length} chosen.`;
}

function showBallot() {
  const scenario = page.runs[pairs[pairIndex][0]].scenario;
  byId("divergence").textContent = `Pair ${pairIndex + 1} of ${pairs.length} · ${scenario}`;
  for (const button of answerButtons) button.ariaPressed = String(ballot.choice(pairIndex)?.answer === button.value);
  byId("earlier").disabled = pairIndex === 0;
  byId("later").disabled = pairIndex === pairs.length - 1;
  showText("why", ballot.reason(pairIndex));
  showText("name", ballot.name);
  showProgress();
  showOtherBallots();
}

function showPair(index) {
  pairIndex = index;
  pairShownAt = performance.now();
  wanted = 0;
  showBallot();
  presentRuns(pairs[index].map((run) => page.runs[run]), page.marks, true);
}

function openBallot(opened) {
  ballot = opened;
  pairs = ballot.shuffledPairs();
  showPair(unansweredPairs()[0] ?? 0);
}

// Takes in what another tab has stored. Two tabs that opened at one moment may each have shuffled the sides.
function followStorage() {
  const before = String(pairs[pairIndex]);
  pairs = ballot.shuffledPairs();
  if (String(pairs[pairIndex]) === before) showBallot();
  else showPair(pairIndex);
}

function vote(answer) {
  if (performance.now() - pairShownAt < GUARD_MS || shown === null) return;
  if (byId("trouble").textContent) {
    byId("saved").textContent = "There is nothing to choose between without the pictures.";
    return;
  }
  const [a, b] = pairs[pairIndex].map((run) => page.runs[run].token);
  ballot.setChoice(pairIndex, { a, b, answer });
  const unanswered = unansweredPairs();
  if (unanswered.length) showPair(unanswered.find((index) => index > pairIndex) ?? unanswered[0]);
  else showBallot();
}

// Returns the last choice in each pair among all ballots under this name, so that the newest file is always complete.
function lastChoicesOf(name) {
  const own = Ballot.started().filter((each) => each.name.trim().toLowerCase() === name.toLowerCase());
  const lastChoices = [];
  for (const index of pairs.keys()) {
    const choices = own.map((each) => each.choice(index)).filter(Boolean);
    choices.sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
    if (choices.length) lastChoices.push(choices.at(-1));
  }
  return lastChoices;
}

function save() {
  if (!byId("name").reportValidity()) return;
  ballot.setName(byId("name").value);
  const name = ballot.name.trim();
  const file = { ...page.file, by: name, choices: lastChoicesOf(name) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `ballot-${name.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();
  ballot.markSaved();
  byId("saved").textContent = `Saved as ${link.download}. Send that file back.`;
}

// After a ballot is saved, the next reader may be someone else, who gets a new one.
function ballotToOpen() {
  const lastChanged = new Ballot(recall("last changed") ?? 0);
  return lastChanged.isSaved ? new Ballot(Ballot.started().length) : lastChanged;
}

answerButtons.forEach((button, index) => {
  button.onclick = () => vote(button.value);
  keys.set(String(index + 1), (event) => {
    if (!event.repeat) vote(button.value);
  });
});
byId("name").oninput = () => ballot.setName(byId("name").value);
byId("why").oninput = () => ballot.setReason(pairIndex, byId("why").value);
byId("name").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) byId("save").click();
};
// Leaving the field puts a phone's keyboard away, and gives the keys back to the player.
byId("why").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) byId("why").blur();
};
byId("earlier").onclick = () => showPair(pairIndex - 1);
byId("later").onclick = () => showPair(pairIndex + 1);
byId("save").onclick = save;
addEventListener("storage", followStorage);
// A page that the browser's Back brings out of its cache has missed the storage events.
addEventListener("pageshow", followStorage);
addEventListener("beforeunload", (event) => {
  if (ballot.choices.length && !ballot.isSaved) event.preventDefault();
});
byId("scenario").textContent = "Which feels better?";
document.body.classList.add("ballot");
byId("answers").hidden = false;
byId("sending").hidden = false;
byId("loop").checked = true;
openBallot(ballotToOpen());
