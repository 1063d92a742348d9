// Web Audio keeps the game's time: its clock counts ticks, and a sound ends on the same tick in every run.

const realAudioTime = Object.getOwnPropertyDescriptor(BaseAudioContext.prototype, "currentTime").get;
const sounds = new WeakMap();
const contextOfParameter = new WeakMap();
const pausedContexts = new WeakSet();

answer(AudioContext.prototype, "currentTime", () => clock.ms / 1000);
answer(AudioContext.prototype, "state", function () {
  return pausedContexts.has(this) ? "suspended" : "running";
});
wrap(AudioContext.prototype, "resume", (original) => function () {
  pausedContexts.delete(this);
  original.call(this).catch(() => {});
  return Promise.resolve();
});
wrap(AudioContext.prototype, "suspend", (original) => function () {
  pausedContexts.add(this);
  original.call(this).catch(() => {});
  return Promise.resolve();
});

/** From the game's time to the sound card's, so that a person who plays hears each sound when it is due. */
function heardAt(context, seconds) {
  if (!(context instanceof AudioContext) || !(seconds > 0)) return seconds;
  return Math.max(seconds - clock.ms / 1000 + realAudioTime.call(context), 0);
}

function endAt(source, seconds) {
  const sound = sounds.get(source);
  clock.timers.delete(sound.timer);
  if (!Number.isFinite(seconds)) return;
  sound.end = seconds;
  sound.timer = addTimer(() => source.dispatchEvent(new Event("ended")), seconds * 1000 - clock.ms, [], false);
}

function lengthOf(source, offset = 0, duration = Infinity) {
  if (!source.buffer || source.loop) return duration;
  return Math.min(source.buffer.duration - offset, duration) / source.playbackRate.value;
}

function holdRealEnd(event) {
  if (event.isTrusted && event.target.context instanceof AudioContext) event.stopImmediatePropagation();
}

// Listeners are called in the order in which they were added, so ours goes in before each of the game's.
const realListen = EventTarget.prototype.addEventListener;
const realOnEnded = Object.getOwnPropertyDescriptor(AudioScheduledSourceNode.prototype, "onended");
AudioScheduledSourceNode.prototype.addEventListener = function (...given) {
  realListen.call(this, "ended", holdRealEnd, true);
  realListen.apply(this, given);
};
Object.defineProperty(AudioScheduledSourceNode.prototype, "onended", {
  ...realOnEnded,
  set(listener) {
    realListen.call(this, "ended", holdRealEnd, true);
    realOnEnded.set.call(this, listener);
  },
});

for (const owner of [AudioScheduledSourceNode.prototype, AudioBufferSourceNode.prototype]) {
  wrap(owner, "start", (original) => function (when = 0, ...more) {
    original.call(this, heardAt(this.context, when), ...more);
    if (!(this.context instanceof AudioContext)) return;
    sounds.set(this, { end: Infinity });
    endAt(this, Math.max(when, clock.ms / 1000) + lengthOf(this, ...more));
  });
}

wrap(AudioScheduledSourceNode.prototype, "stop", (original) => function (when = 0) {
  original.call(this, heardAt(this.context, when));
  const now = clock.ms / 1000;
  if (sounds.get(this)?.end > Math.max(when, now)) endAt(this, Math.max(when, now));
});

// A parameter does not tell whose it is, so that is noted when the game takes it from its node.
for (const Kind of [GainNode, OscillatorNode, BiquadFilterNode, AudioBufferSourceNode, StereoPannerNode, PannerNode]) {
  for (const [name, { get, set }] of Object.entries(Object.getOwnPropertyDescriptors(Kind.prototype))) {
    if (!get || set) continue;
    answer(Kind.prototype, name, function () {
      const value = get.call(this);
      if (value instanceof AudioParam) contextOfParameter.set(value, this.context);
      return value;
    });
  }
}

for (const [name, timeAt] of Object.entries({
  setValueAtTime: 1,
  linearRampToValueAtTime: 1,
  exponentialRampToValueAtTime: 1,
  setTargetAtTime: 1,
  setValueCurveAtTime: 1,
  cancelScheduledValues: 0,
  cancelAndHoldAtTime: 0,
})) {
  wrap(AudioParam.prototype, name, (original) => function (...given) {
    given[timeAt] = heardAt(contextOfParameter.get(this), given[timeAt]);
    return original.apply(this, given);
  });
}
