// Shows the frame for a position, remembers frames, and fetches likely ones ahead.
// It draws nothing, and does not know where frames come from:
//   source.load(position, ahead)  resolves to {url, headline}, to {error}, or to null for "not now"
//   source.ahead()                lists the positions worth having, most likely first
//   source.waiting, .silent       are what to say while a frame is on its way, and when none comes
//   source.shown(frame)           is told of each frame that is shown, if the source has it
// The notebook and the web edition each put this file in front of their own.

const MOST_FRAMES = 150;
const PATIENCE_MS = 4000;
const REST_MS = 80;

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class Player {
  constructor(element, {alt, width, height}, source) {
    Object.assign(this, {alt, source, frames: new Map(), pending: new Map()});
    this.moves = this.shownMove = 0; // so that a late frame never replaces a newer one
    this.stage = add(element, "div", {className: "he-player"});
    this.stage.style.setProperty("--he-width", width);
    this.stage.style.setProperty("--he-shape", width / height);
    this.image = add(this.stage, "img", {alt, width, height, decoding: "sync"});
    this.mark = add(this.stage, "div", {className: "he-mark"});
    this.spoken = add(this.stage, "div", {className: "he-spoken", ariaLive: "polite"});
  }

  moveTo(position) {
    Object.assign(this, {position, key: JSON.stringify(position), moves: this.moves + 1});
    for (const [key, since] of this.pending) {
      if (performance.now() - since > PATIENCE_MS) this.pending.delete(key); // lost, perhaps
    }
    if (this.frames.has(this.key)) {
      this.show(this.key, this.moves);
      this.fetchSoon();
    } else {
      this.wait();
      this.fetchNext();
    }
  }

  remember(position, frame) {
    const key = JSON.stringify(position);
    // Holding a loaded image lets the browser show its address without a delay.
    if (frame.url) frame.held = Object.assign(new Image(), {src: frame.url});
    this.frames.set(key, frame);
    if (this.frames.size > MOST_FRAMES) {
      this.frames.delete([...this.frames.keys()].find(old => old !== this.shownKey));
    }
  }

  forgetAll() {
    this.frames.clear();
  }

  show(key, move) {
    const frame = this.frames.get(key);
    this.frames.delete(key); // and set again, as the most recently used
    this.frames.set(key, frame);
    if (frame.url) {
      Object.assign(this, {shownKey: key, shownMove: move});
      Object.assign(this.image, {src: frame.url, alt: `${this.alt} ${frame.headline}`});
      this.source.shown?.(frame);
    }
    if (key !== this.key) return; // on the way in a drag, and still marked as waiting
    if (frame.error) return this.setState("failed", `The picture is out of date. ${frame.error}`);
    this.setState("shown", "", frame.headline);
  }

  wait() {
    if (["waiting", "silent"].includes(this.stage.dataset.state)) return;
    this.setState("waiting", this.source.waiting, null);
    const check = () => {
      const quiet = performance.now() - (this.heard ?? 0);
      if (quiet < PATIENCE_MS) this.patience = setTimeout(check, PATIENCE_MS - quiet);
      else this.setState("silent", this.source.silent);
    };
    this.patience = setTimeout(check, PATIENCE_MS);
  }

  setState(state, mark, spoken = mark) {
    clearTimeout(this.patience);
    if (this.stage.dataset.state !== state) this.stage.dataset.state = state;
    if (this.mark.textContent !== mark) this.mark.textContent = mark;
    if (spoken !== null && this.moves > 1) this.spoken.textContent = spoken;
  }

  // Only once the controls rest, so that drawing ahead never slows a step or a drag.
  fetchSoon() {
    clearTimeout(this.soon);
    this.soon = setTimeout(() => ((this.soon = null), this.fetchNext()), REST_MS);
  }

  fetchNext() {
    if (!this.frames.has(this.key)) {
      // A second request travels while the first is drawn, which keeps a drag flowing.
      if (!this.pending.has(this.key) && this.pending.size < 2) this.fetch(this.position, false);
    } else if (this.pending.size === 0 && !this.soon) {
      const ahead = this.source.ahead(), frameAt = near => this.frames.get(JSON.stringify(near));
      const next = ahead.find(near => !frameAt(near));
      if (next) this.fetch(next, true);
      // With time to spare, have the pixels of the likeliest steps ready too.
      else ahead.slice(0, 3).forEach(near => frameAt(near).held?.decode().catch(() => {}));
    }
  }

  async fetch(position, ahead) {
    const key = JSON.stringify(position), move = this.moves;
    this.pending.set(key, performance.now());
    const frame = await this.source.load(position, ahead);
    if (frame) {
      this.heard = performance.now();
      this.remember(position, frame);
    }
    this.pending.delete(key);
    const wanted = key === this.key || (!ahead && move > this.shownMove);
    if (frame && wanted) this.show(key, key === this.key ? this.moves : move);
    if (frame && key === this.key) this.fetchSoon();
    else if (frame || key === this.key) this.fetchNext();
  }
}
