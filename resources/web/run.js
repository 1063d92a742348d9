// Plays ticks, and answers the app. Each answer is a PageReport of games/web/page.py.

const MOST_TICKS_BEHIND = 4;
const TURN_LABEL_TICKS = 120;
const inputsByTick = new Map();
let gathered = nothingGathered();

function nothingGathered() {
  return { rows: [], projections: [], inputs: [], pictures: [] };
}

/** An error ends only the callback that has it, as it does in a browser. */
async function call(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
  await settle();
}

async function playTick() {
  setStartValues();
  const heard = person.isPlaying ? takePersonsInput() : [];
  gathered.inputs.push(...heard);
  for (const change of inOrder([...(inputsByTick.get(clock.tick) ?? []), ...heard])) await call(() => applyInput(change));
  inputsByTick.delete(clock.tick);

  const end = (clock.tick + 1) * TICK_MS;
  for (let timer = takeTimer(end); timer; timer = takeTimer(end)) {
    clock.nesting = timer.nesting;
    await call(timer.run);
  }
  Object.assign(clock, { ms: end, nesting: 0 });
  for (const id of Array.from(clock.frames.keys())) {
    const callback = clock.frames.get(id);
    if (clock.frames.delete(id)) await call(() => callback(end));
  }
  moveAnimations();
  if (loads.open) await settle();

  followSketch();
  const row = sampleTracks();
  if (start.survey) surveyTick();
  if (clock.tick >= start.first_tick && start.samples) {
    frame ??= chooseFrame();
    gathered.rows.push(row);
    if (start.with_view) gathered.projections.push(projection());
  }
  clock.tick++;
}

function report(more = {}) {
  const { pictures, ...samples } = gathered;
  gathered = nothingGathered();
  return JSON.stringify({
    played: { kind: "played", ...samples, picture_size: frame?.size ?? [0, 0] },
    tick: clock.tick,
    pictures,
    messages: person.messages.splice(0),
    survey: start.survey ? takeSurvey() : null,
    view: viewFields(),
    found: [...foundTracks],
    unset: unsetAtStart.map(([target]) => target.path),
    error: troubles.error,
    left_for: troubles.leftFor && withoutOrigin(troubles.leftFor).padEnd(1, "/"),
    not_taped: [...troubles.notTaped],
    outside: outsideRequest(),
    loaded_too_slowly: loads.wereTooSlow,
    reads_pixels: drawing.isReadBack,
    ...more,
  });
}

function schedule(inputs) {
  for (const change of inputs) {
    const tick = Math.max(change.tick, clock.tick);
    inputsByTick.set(tick, [...(inputsByTick.get(tick) ?? []), change]);
  }
}

/** Counts down to the tick on which the person takes over from a tape. */
function leadIn(turnAt) {
  const ticksLeft = turnAt - clock.tick;
  if (ticksLeft > 0) showLabel(`Your turn in ${((ticksLeft * TICK_MS) / 1000).toFixed(1)}`);
  if (ticksLeft === 0) showLabel("Your turn. Close the window to finish.");
  if (ticksLeft === -TURN_LABEL_TICKS) showLabel("");
}

/** Plays in real time, for as long as the page is open. The person takes over on the tick `turnAt`. */
async function playWithPerson(turnAt) {
  const hasLeadIn = turnAt > clock.tick;
  let due = real.now();
  while (!troubles.leftFor) {
    await new Promise(real.requestAnimationFrame);
    due = Math.max(due, real.now() - MOST_TICKS_BEHIND * TICK_MS);
    // With some slack, a display of 60 Hz gets exactly one tick for each of its frames. A slow game runs slowly.
    const behind = (real.now() - due) / TICK_MS;
    const ticks = behind < -0.5 ? 0 : Math.max(Math.floor(behind), 1);
    for (let done = 0; done < ticks && !troubles.leftFor; done++) {
      if (hasLeadIn) leadIn(turnAt);
      if (clock.tick === turnAt) handOver();
      await playTick();
      due += TICK_MS;
    }
  }
}

const pageHasLoaded = new Promise((done) => addEventListener("load", done));

window.__runbox = {
  hook,
  loading,
  report,

  async ready() {
    await pageHasLoaded;
    await document.fonts.ready;
    await settle();
    return report({ refusal: compileTracks() });
  },

  /** Plays up to this tick. It stops sooner after a tick whose picture the app must take. */
  async play(until, inputs) {
    schedule(inputs);
    while (clock.tick < until && !troubles.leftFor && !drawing.isReadBack) {
      await playTick();
      if (!start.pictures || clock.tick <= start.first_tick) continue;
      const picture = pictureOfCanvas();
      if (!picture) return report({ screenshot: screenshotBox() });
      gathered.pictures.push(picture);
    }
    return report();
  },

  set(values) {
    for (const [target, value] of values) setValue(target, value);
    return report();
  },

  remember() {
    makeBookmark();
    return report();
  },

  goBack(number) {
    goBack(number);
    return report();
  },

  letPersonPlay(turnAt = clock.tick, inputs = []) {
    schedule(inputs);
    playWithPerson(turnAt);
    return report();
  },

  /** All of the values are set, or none. */
  put(turn, label, values) {
    const before = values.map(([target]) => [target, readerOf(target.code)()]);
    if (!values.every(([target, value]) => setValue(target, value))) {
      for (const [target, value] of before) setValue(target, value);
      return report({ messages: [...person.messages, { kind: "needs_restart", turn }] });
    }
    person.turn = turn;
    showLabel(label);
    person.messages.push({ kind: "in_hand", turn });
    return report();
  },

  label(text) {
    showLabel(text);
    return report();
  },

  storage: () => report({ storage: { ...localStorage } }),
};
