// Two runs that each have their own clip, with a picture for each tick. Video elements can't be kept together, so the
// page decodes each picture itself, knows it by its number, and shows a tick only when both of its pictures are there.

const AHEAD = 6, NO_DECODER = "This browser can't decode H.264 in a page, so there are no pictures. Open the file in Chrome or Edge.";

class Clip {
  pictures = new Map();
  wanted = Infinity;
  fed = 0;

  constructor(run) {
    Object.assign(this, run.clip, { name: `clip-${page.runs.indexOf(run)}` });
  }

  // The browser may still be reading the file.
  load() {
    const pieces = [...document.getElementsByClassName(this.name)], bytes = new Uint8Array(this.bytes);
    if (pieces.reduce((sum, piece) => sum + piece.textContent.length, 0) < Math.ceil(this.bytes / 3) * 4) return false;
    pieces.map(bytesIn).reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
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
    const index = Math.min(tick, places.length - 1), keyframe = this.keyframes.findLast((each) => each <= index);
    const anew = index < this.wanted || keyframe > this.fed;
    this.wanted = index;
    this.forget(anew ? Infinity : index);
    if (anew) {
      const profile = header.slice(1, 4).map((byte) => byte.toString(16).padStart(2, "0")).join("");
      decoder.reset();
      decoder.configure({ codec: `avc1.${profile}`, description: new Uint8Array(header), optimizeForLatency: true });
      this.fed = keyframe;
    }
    while (this.fed < Math.min(index + AHEAD, places.length)) {
      const [start, size] = places[this.fed], type = this.keyframes.includes(this.fed) ? "key" : "delta";
      decoder.decode(new EncodedVideoChunk({ type, timestamp: this.fed++, data: this.content.subarray(start, start + size) }));
      // A later reset rejects it.
      if (this.fed === places.length) decoder.flush().catch(() => {});
    }
    return this.pictures.has(index);
  }

  forget(before) {
    for (const [index, picture] of this.pictures) if (index < before && this.pictures.delete(index)) picture.close();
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
    if (this.clips.map((clip) => !clip || clip.fetch(wanted)).every(Boolean)) show(wanted);
    const audio = this.clips[this.heard]?.audio;
    if (audio?.paused && !this.sounding && shown === wanted) {
      [this.sounding, audio.currentTime] = [true, wanted / sides[this.heard].rate];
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
