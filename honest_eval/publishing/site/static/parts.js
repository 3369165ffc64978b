// Joins the Player above to native controls and frames on disk, and answers questions.

const STEPS_IN_VIEW = 2; // fetched each way on every control, once an explorer is on screen
const STEPS_IN_USE = 50; // and on the control under the pointer or with the focus
const LOST = "It could not be loaded. Check your connection, and move the control again.";

const place = input =>
  input.type === "range" ? input.valueAsNumber : input.type === "checkbox" ? +input.checked : input.selectedIndex;

function explore(box) {
  const film = JSON.parse(box.querySelector("script").textContent);
  const inputs = [...box.querySelectorAll("input, select")];
  const counts = film.controls.map(control => control.readouts.length);
  const headline = box.querySelector(".he-headline");
  const here = () => inputs.map(place);
  const number = position => position.reduceRight((sum, stop, k) => sum * counts[k] + stop, 0);
  const address = position => `${film.path}/${number(position)}.webp`;
  const asked = new Set();
  let inUse = null, lost = false;

  function ahead() {
    const now = here();
    const near = counts.flatMap((count, k) =>
      Array.from({length: count}, (_, stop) => ({k, stop, steps: Math.abs(stop - now[k])})),
    );
    return near
      .filter(({k, steps}) => steps && steps <= (k === inUse ? STEPS_IN_USE : STEPS_IN_VIEW))
      .sort((a, b) => a.steps - b.steps)
      .map(({k, stop}) => now.with(k, stop));
  }

  function load(position, early) {
    const url = address(position), frame = {url, headline: film.headlines[number(position)]};
    const loaded = new Promise(resolve => {
      const onerror = () => {
        lost = true;
        resolve(early ? null : {error: LOST});
      };
      Object.assign(new Image(), {onload: () => resolve(frame), onerror, src: url});
    });
    // The player waits for one at a time, but a network can bring the others meanwhile.
    for (const next of early ? ahead().map(address) : []) {
      if (!asked.has(next)) asked.add((new Image().src = next));
    }
    return loaded;
  }

  const shown = frame => (headline.textContent = frame.headline);
  const source = {load, ahead, shown, waiting: "Loading…", silent: "Still loading…"};
  const player = new Player(box.querySelector(".he-screen"), film, source);

  function follow() {
    if (lost) player.forgetAll();
    lost = false;
    player.image.style.backgroundImage ||= `url("${film.path}/backdrop.webp")`;
    inputs.forEach((input, k) => {
      if (input.type !== "range") return;
      input.ariaValueText = input.nextElementSibling.textContent = film.controls[k].readouts[place(input)];
    });
    player.moveTo(here());
  }

  inputs.forEach((input, k) => {
    input.addEventListener("input", () => ((inUse = k), follow()));
    for (const type of ["pointerenter", "focus"]) {
      input.addEventListener(type, () => ((inUse = k), player.key ? player.fetchSoon() : follow()));
    }
  });

  // Until it comes near the screen, an explorer is one picture that the browser loads when it likes.
  Object.assign(player.image, {loading: "lazy", src: `${film.path}/default.webp`});
  player.setState("shown", "", null);
  const watcher = new IntersectionObserver(
    entries => {
      if (!entries.some(entry => entry.isIntersecting)) return;
      watcher.disconnect();
      player.image.loading = "eager";
      follow();
    },
    {rootMargin: "300px"},
  );
  watcher.observe(box);
}

function ask(question) {
  const options = [...question.querySelectorAll(".he-options button")];
  for (const option of options) {
    option.addEventListener("click", () => {
      const chosen = option.ariaPressed === "false"; // a second click hides the answer again
      options.forEach(other => (other.ariaPressed = chosen && other === option));
      const feedback = chosen ? [option.querySelector("template").content.cloneNode(true)] : [];
      question.querySelector(".he-feedback").replaceChildren(...feedback);
    });
  }
}

document.querySelectorAll(".he-explorer").forEach(explore);
document.querySelectorAll(".he-question").forEach(ask);
