// Timing inside the page, so that the test driver's own delays are left out.
window.stopwatch = {
  // What an output area shows: its picture, or the text of the floor's label.
  shown: area => area.querySelector("img")?.src ?? area.querySelector(".floor")?.textContent,

  // Resolves just after the next frame, with any new picture decoded.
  async painted(area) {
    await area.querySelector("img")?.decode().catch(() => {});
    await new Promise(requestAnimationFrame);
    await new Promise(done => setTimeout(done));
    return performance.now();
  },

  // Milliseconds from the next key press or click to new pixels: `result` to the exact picture, and
  // `first` to any, which may be a marked near one. Null if nothing changes.
  step(area) {
    const before = this.shown(area);
    let pressed;
    const note = event => (pressed ??= event.timeStamp);
    for (const type of ["keydown", "mousedown"]) addEventListener(type, note, {capture: true, once: true});
    const exact = () => [undefined, "shown"].includes(area.querySelector(".he-player")?.dataset.state);
    const when = shows =>
      new Promise(resolve => {
        const observer = new MutationObserver(async () => {
          if ([before, undefined].includes(this.shown(area)) || !shows()) return;
          observer.disconnect();
          resolve((await this.painted(area)) - pressed);
        });
        observer.observe(area, {subtree: true, childList: true, attributes: true});
        setTimeout(() => (observer.disconnect(), resolve(null)), 5000);
      });
    [this.result, this.first] = [when(exact), when(() => true)];
  },

  // As on a distant hub: everything sent to the kernel takes this much longer.
  delay(ms) {
    const send = (this.send ??= WebSocket.prototype.send);
    WebSocket.prototype.send = ms ? function (data) { setTimeout(() => send.call(this, data), ms) } : send;
  },

  // Watches every frame of a drag, until half a second after the last movement.
  drag(area) {
    const heights = new Set();
    let moved = performance.now(), changed = moved, last = this.shown(area), blank = 0, pictures = 0;
    const move = event => (moved = event.timeStamp);
    addEventListener("mousemove", move, true);
    this.result = new Promise(resolve => {
      const frame = () => {
        const image = area.querySelector("img"), now = performance.now();
        heights.add(area.offsetHeight);
        if (!image?.complete) blank++;
        else if (image.src !== last) [last, changed, pictures] = [image.src, now, pictures + 1];
        if (now - moved < 500) return requestAnimationFrame(frame);
        removeEventListener("mousemove", move, true);
        const jump = Math.max(...heights) - Math.min(...heights);
        resolve({settled: Math.max(changed - moved, 0), pictures, blank, jump});
      };
      frame();
    });
  },
};
