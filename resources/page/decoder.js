// Two runs that each have their own clip, with a picture for each tick. Video elements can't be kept together, so the
// page decodes each picture itself, knows it by its number, and shows a tick only when both of its pictures are there.

const PICTURES_AHEAD = 6;
const NO_DECODER = "This browser can't decode H.264 in a page, so there are no pictures. Open the file on a computer, in Chrome, Edge or Firefox.";

class Clip {
  pictures = new Map();
  wanted = Infinity;
  // The index of the next picture to give to the decoder.
  fed = 0;

  constructor(run) {
    Object.assign(this, run.clip, { name: `clip-${page.runs.indexOf(run)}` });
  }

  // Returns false while the browser has not yet read all of the clip's pieces.
  load() {
    const pieces = [...document.getElementsByClassName(this.name)];
    const base64Length = pieces.reduce((sum, piece) => sum + piece.textContent.length, 0);
    if (base64Length < Math.ceil(this.bytes / 3) * 4) return false;
    const bytes = new Uint8Array(this.bytes);
    let filled = 0;
    for (const piece of pieces.map(bytesIn)) {
      bytes.set(piece, filled);
      filled += piece.length;
    }
    this.content = bytes;
    if (this.sound) this.audio = new Audio(URL.createObjectURL(new Blob([bytes], { type: "audio/mp4" })));
    this.decoder = new VideoDecoder({
      output: (picture) => {
        if (picture.timestamp < this.wanted) return picture.close();
        this.pictures.set(picture.timestamp, picture);
        if (picture.timestamp === this.wanted && !playing) update();
      },
      error: () => dropReel(NO_DECODER),
    });
    return true;
  }

  // Returns whether the picture is there.
  fetch(tick) {
    if (!this.decoder && !this.load()) return false;
    const { places, header, decoder } = this;
    const index = Math.min(tick, places.length - 1);
    const keyframe = this.keyframes.findLast((each) => each <= index);
    const mustRestart = index < this.wanted || keyframe > this.fed;
    this.wanted = index;
    this.forget(mustRestart ? Infinity : index);
    if (mustRestart) {
      const profile = header.slice(1, 4).map((byte) => byte.toString(16).padStart(2, "0")).join("");
      decoder.reset();
      decoder.configure({ codec: `avc1.${profile}`, description: new Uint8Array(header), optimizeForLatency: true });
      this.fed = keyframe;
    }
    while (this.fed < Math.min(index + PICTURES_AHEAD, places.length)) {
      const [start, size] = places[this.fed];
      const type = this.keyframes.includes(this.fed) ? "key" : "delta";
      decoder.decode(new EncodedVideoChunk({ type, timestamp: this.fed, data: this.content.subarray(start, start + size) }));
      this.fed += 1;
      // A later reset rejects the flush, which does no harm.
      if (this.fed === places.length) decoder.flush().catch(() => {});
    }
    return this.pictures.has(index);
  }

  forget(before) {
    for (const [index, picture] of this.pictures) {
      if (index >= before) continue;
      this.pictures.delete(index);
      picture.close();
    }
  }

  close() {
    this.forget(Infinity);
    if (this.decoder && this.decoder.state !== "closed") this.decoder.close();
    this.audio?.pause();
    URL.revokeObjectURL(this.audio?.src);
  }
}

class TwoClips {
  heard = null;

  constructor(runs) {
    this.clips = runs.map((run) => run.clip && new Clip(run));
    this.sizes = runs.map((run) => run.clip?.size);
    this.hasSound = runs.some((run) => run.clip?.sound);
  }

  follow() {
    if (!window.VideoDecoder) return dropReel(NO_DECODER);
    followClock();
    // Both clips are asked, also when the first is not ready, so that they decode side by side.
    const ready = this.clips.filter(Boolean).map((clip) => clip.fetch(wanted));
    if (ready.every(Boolean)) show(wanted);
    const audio = this.clips[this.heard]?.audio;
    if (audio?.paused && !this.sounding && shown === wanted) {
      this.sounding = true;
      audio.currentTime = wanted / sides[this.heard].rate;
      if (wanted < sides[this.heard].frames) audio.play().catch(() => {});
    }
  }

  draw(slot, pen) {
    const clip = this.clips[slot];
    pen.drawImage(clip.pictures.get(clip.wanted), 0, 0);
  }

  hear(slot) {
    this.stop();
    this.heard = slot;
  }

  stop() {
    this.sounding = false;
    for (const clip of this.clips) clip?.audio?.pause();
  }

  close() {
    for (const clip of this.clips) clip?.close();
  }
}

function presentRuns(runs, marks, play) {
  const pair = { sides: runs, marks, first: 0, last: Math.max(...runs.map((run) => run.frames)), stride: 1, origin: 0, rate: runs[0].rate };
  present(pair, runs.some((run) => run.clip) ? new TwoClips(runs) : null, play);
}
