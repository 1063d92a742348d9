// The page of one pair. Each picture of its clip holds both runs and a bar code of its tick, and only that code names
// what is shown. A's sound is on the left channel, and B's on the right.

const MOST_UNREADABLE = 180;

class PairReel {
  video = document.createElement("video");
  snapshot = document.createElement("canvas").getContext("2d");
  strip = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  sought = null;
  unreadable = 0;

  constructor(layout) {
    const { video, snapshot, strip } = this;
    this.layout = layout;
    this.hasSound = layout.sound;
    this.sizes = layout.boxes.map((box) => box.slice(2));
    [snapshot.canvas.width, snapshot.canvas.height] = layout.size;
    [strip.canvas.width, strip.canvas.height] = [layout.size[0], 1];
    video.muted = video.playsInline = true;
    video.preload = "auto";
    video.onloadeddata = video.onseeked = update;
    video.onended = () => {
      if (playing) reachEnd();
    };
    video.onerror = () => dropReel("This browser can't play H.264 video, so there are no pictures.");
    const pieces = [...document.querySelectorAll(".reel")];
    video.src = URL.createObjectURL(new Blob(pieces.map(bytesIn), { type: "video/mp4" }));
    for (const piece of pieces) piece.remove();
  }

  // Keeps the video's present picture, and returns the tick in its bar code, or null if that can't be read.
  takeSnapshot() {
    const { size, code: { row, cell, bits } } = this.layout;
    this.snapshot.drawImage(this.video, 0, 0, ...size);
    this.strip.drawImage(this.snapshot.canvas, 0, -row);
    const pixels = this.strip.getImageData(0, 0, size[0], 1).data;
    const lit = (at) => pixels[(at * cell + cell / 2) * 4 + 1] > 127;
    let index = 0;
    for (let bit = 0; bit < bits; bit++) {
      if (lit(bit) === lit(bits + bit)) return null;
      if (lit(bit)) index += 2 ** bit;
    }
    return first + index;
  }

  follow() {
    const { video } = this;
    if (video.readyState < video.HAVE_CURRENT_DATA || video.seeking) return;
    if (this.sought !== wanted) {
      this.sought = wanted;
      // It aims at the picture's middle. At its very start, rounding gives the picture before on a third of ticks.
      video.currentTime = (wanted - first + 0.5) / this.layout.rate;
      return;
    }
    const tick = this.takeSnapshot();
    this.unreadable = tick === null ? this.unreadable + 1 : 0;
    if (this.unreadable > MOST_UNREADABLE) dropReel("This browser does not let the page read its pictures, so none are shown.");
    if (tick === null) return;
    show(tick);
    if (!playing) return;
    if (!video.paused) {
      wanted = tick;
      this.sought = tick;
    } else if (tick === wanted && !video.ended) {
      video.play().catch((error) => {
        // A seek aborts play. Any other error means that the browser refuses to play, so the page pauses.
        if (error.name !== "AbortError") seek(wanted);
      });
    }
  }

  draw(slot, pen) {
    pen.drawImage(this.snapshot.canvas, ...this.layout.boxes[slot], 0, 0, ...this.sizes[slot]);
  }

  hear(slot) {
    this.video.playbackRate = speed();
    this.video.muted = !this.hasSound || slot === null;
    if (this.video.muted) return;
    if (!this.ears) {
      const context = new AudioContext();
      const splitter = context.createChannelSplitter(2);
      context.createMediaElementSource(this.video).connect(splitter);
      this.ears = NAMES.map((_, index) => splitter.connect(context.createGain(), index));
      for (const ear of this.ears) ear.connect(context.destination);
    }
    for (const [index, ear] of this.ears.entries()) ear.gain.value = index === slot ? 1 : 0;
  }

  stop() {
    this.video.pause();
    this.sought = null;
  }

  close() {
    this.stop();
  }
}

for (const id of ["scenario", "answer", "divergence"]) byId(id).textContent = page[id];
showDetails(page);
present(page, page.reel && new PairReel(page.reel));
