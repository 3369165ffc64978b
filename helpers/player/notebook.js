// Joins the Player above to ipywidgets controls, and to a kernel that draws the frames.

const STEPS_AHEAD = 12; // each way, on the control in use
const STEPS_BEFORE_A_DRAG = 50; // while the pointer is on its handle
const LOOKS_WHILE_SETTLING = 10;
const SILENT =
  "The picture is out of date: Python is busy or has stopped. " +
  "If no cell is running, choose Run ▸ Run All Above Selected Cell, and run this cell again.";

// Steps of 0.1 do not add up exactly, and a position must have one spelling.
const tidy = value => Number(value.toPrecision(12));

class Control {
  constructor(model, kind) {
    Object.assign(this, {model, kind, trait: kind === "choice" ? "index" : "value", heading: 1});
  }

  get position() {
    const value = this.model.get(this.trait);
    if (this.kind !== "slider") return value;
    return Math.abs(this.step(0) - value) < 1e-9 * this.model.get("step") ? this.step(0) : value;
  }

  // The position some steps away, or undefined if there is none.
  step(steps) {
    const get = name => this.model.get(name), now = get(this.trait);
    if (this.kind === "switch") return steps === 1 ? !now : undefined;
    if (this.kind === "choice") return now + steps in get("_options_labels") ? now + steps : undefined;
    if (this.kind !== "slider" || !get("step")) return undefined;
    const count = Math.round((now - get("min")) / get("step")) + steps;
    const value = tidy(get("min") + count * get("step"));
    if (count < 0 || value > get("max")) return undefined;
    return Math.abs(value) < 1e-9 * get("step") ? 0 : value;
  }
}

function asFrame({headline, error, png}) {
  return error ? {error} : {headline, url: `data:image/png;base64,${png}`};
}

// ipywidgets leaves a slider's handle without a name, and has it read out an index.
function labelSliders(box) {
  for (const handle of box.querySelectorAll(".widget-slider .noUi-handle")) {
    const text = selector => handle.closest(".widget-slider").querySelector(selector)?.textContent;
    handle.ariaLabel = text("label");
    handle.ariaValueText = text(".widget-readout");
  }
}

async function render({model, el, host, signal}) {
  const about = model.get("about"), replies = new Map();
  const controls = await Promise.all(
    about.controls.map(async ({model, kind}) => new Control(await host.getModel(model), kind)),
  );
  const box = () => el.closest(".he-explorer");
  const row = () => box()?.firstElementChild; // of controls
  const turn = () => model.get("opening").position[0];
  const here = () => [turn(), ...(about.asks ? controls : []).map(control => control.position)];
  let inUse = null; // the control last pointed at, focused or moved

  function ahead() {
    if (!about.asks || about.slow || !box()?.matches(":hover, :focus-within")) return [];
    const buttons = about.presets.map(({position}) => [turn(), ...position]);
    if (!inUse || !row().matches(":hover, :focus-within")) return buttons;
    const now = here(), k = 1 + controls.indexOf(inUse);
    const length = row().querySelector(".noUi-handle:hover") ? STEPS_BEFORE_A_DRAG : STEPS_AHEAD;
    const reach = Array.from({length}, (_, n) => [n + 1, -n - 1]).flat();
    const distance = steps => Math.abs(steps) * (steps * inUse.heading > 0 ? 1 : 2);
    const places = reach.sort((a, b) => distance(a) - distance(b)).map(steps => inUse.step(steps));
    return places.filter(place => place !== undefined).map(place => now.with(k, place));
  }

  const load = (position, ahead) =>
    new Promise(resolve => {
      const key = JSON.stringify(position);
      replies.set(key, resolve);
      try {
        model.send({key, position, ahead});
      } catch {} // the kernel is gone, which the player will say
    });
  const presets = new Presets(el, about, (position, chosen) => {
    controls.forEach((control, k) => control.model.set(control.trait, position[k]));
    model.set("chosen", chosen);
    for (const changed of [model, ...controls.map(control => control.model)]) changed.save_changes();
    showWhole();
  });
  presets.show(model.get("chosen"));
  const player = new Player(el, about, {load, ahead, waiting: "Drawing…", silent: SILENT});

  model.on("msg:custom", reply => {
    replies.get(reply.key)?.(reply.declined ? null : asFrame(reply));
    replies.delete(reply.key);
  });

  function open() {
    const opening = model.get("opening");
    player.forgetAll();
    player.remember(opening.position, asFrame(opening));
    player.moveTo(here());
  }
  model.on("change:opening", open);
  open();

  for (const control of controls) {
    let last = control.position;
    control.model.on(`change:${control.trait}`, () => {
      control.heading = control.position < last ? -1 : 1;
      [inUse, last] = [control, control.position];
      if (!about.asks) player.wait(); // until the kernel sends a new opening
      // A button moves several controls at once, and only where they all end needs a frame.
      queueMicrotask(() => {
        if (about.asks && player.key !== JSON.stringify(here())) player.moveTo(here());
        if (box()) labelSliders(box());
      });
    });
    control.model.on("change:_options_labels", () => (player.forgetAll(), player.moveTo(here())));
  }

  // The box of controls is made after this view, so the events are caught on their way to it.
  function listen(types, listener) {
    const ifOurs = event => row()?.contains(event.target) && listener(event);
    types.forEach(type => document.addEventListener(type, ifOurs, {signal, capture: true}));
  }
  listen(["pointerover", "focusin"], ({target}) => {
    const views = [...row().children];
    inUse = controls[views.findIndex(view => view.contains(target))] ?? inUse;
    labelSliders(box());
    player.fetchSoon();
  });
  for (const type of ["pointerover", "focusin"]) el.addEventListener(type, () => player.fetchSoon());
  if (about.slow && about.asks) {
    listen(["pointerdown"], () => {
      player.setState("held", "Let go to draw the picture again");
      const release = () => setTimeout(() => player.moveTo(here()));
      document.addEventListener("pointerup", release, {signal, capture: true, once: true});
    });
  }
  const showWhole = () => box().scrollIntoView({block: "nearest"});
  listen(["pointerup", "keyup"], showWhole);

  // Shift+Enter scrolls to the next cell, perhaps late, and leaves only a part of this one in view.
  let keepInView = model.get("just_run"), looksLeft = LOOKS_WHILE_SETTLING;
  for (const type of ["wheel", "keydown", "pointerdown"]) {
    document.addEventListener(type, () => (keepInView = false), {signal, capture: true, passive: true});
  }
  const settling = setInterval(() => {
    if (!row()?.firstElementChild) return;
    if (--looksLeft === 0) clearInterval(settling);
    labelSliders(box());
    const {top, bottom} = box().getBoundingClientRect();
    if (keepInView && bottom > 0 && top < innerHeight) showWhole();
    model.set("just_run", false);
    model.save_changes();
  }, 200);

  return () => (clearInterval(settling), player.forgetAll());
}

export default {render};
