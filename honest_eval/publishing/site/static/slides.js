// Starts reveal.js, and keeps the clicker in charge whatever has the focus.
"use strict";

const PAGE_KEYS = [33, 34]; // the speaker view passes on a key by its code alone
const root = document.documentElement;
const forPdf = /print-pdf/.test(location.search);
const isPreview = /receiver.*controls=false/.test(location.search); // "Upcoming", in the speaker view
const touchable = [...document.querySelectorAll(".slides :is(input, select, button)")];

document.body.classList.toggle("he-paper", forPdf);
// A finger on a slider must not swipe the slide away.
document.querySelectorAll(".he-controls").forEach(row => row.setAttribute("data-prevent-swipe", ""));

function showAnswer() {
  Reveal.getCurrentSlide().querySelector("[data-verdict=right]")?.click();
}

// They count from 1, and 0 is "Reset".
function tryStep(number) {
  const button = number ? `button:nth-of-type(${number}):not(.he-reset)` : ".he-reset";
  Reveal.getCurrentSlide().querySelector(`.he-presets ${button}`)?.click();
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  center: false,
  hash: true,
  slideNumber: "c",
  controlsTutorial: false,
  transition: "none",
  backgroundTransition: "none",
  defaultTiming: 60,
  pdfMaxPagesPerSlide: 1,
  scrollActivationWidth: null,
  // reveal.js is deaf to a clicker while its help, its jump box or a black screen is up.
  help: false,
  jumpToSlide: false,
  keyboardCondition: ({keyCode}) => {
    if (PAGE_KEYS.includes(keyCode)) Reveal.togglePause(false);
    return true;
  },
  plugins: [RevealNotes],
}).then(() => {
  Reveal.addKeyBinding({keyCode: 65, key: "A", description: "Show or hide the answer"}, showAnswer);
  for (let step = 0; step <= 9; step++) {
    Reveal.addKeyBinding(48 + step, () => tryStep(step));
  }
  // The preview of the next slide opens on the present one, and may be too late to be told.
  if (isPreview) Reveal.next();
});

// reveal.js ignores keys while a control has the focus, and Page Down would move a slider. So a
// control keeps only the keys that work it, and loses the focus before any other key is heard.
addEventListener(
  "keydown",
  event => {
    const control = touchable.find(each => each === document.activeElement);
    if (!control || ["Tab", "Shift"].includes(event.key)) return;
    const own = control.matches("[type=range], select") ? /^(Arrow.+|Home|End)$/ : /^( |Enter)$/;
    if (own.test(event.key)) return event.stopPropagation();
    control.blur();
    if (event.key.startsWith("Page")) event.preventDefault();
  },
  {capture: true},
);

// Nothing that was done in a rehearsal is left for the room: an answer closes when its slide is
// left, and the sliders go back at the first slide. Each copy of the slides does this for itself.
let following = false;
Reveal.on("slidechanged", ({indexh}) => {
  document.activeElement.blur();
  following = true;
  document.querySelectorAll(".he-options [aria-pressed=true]").forEach(button => button.click());
  if (!indexh) document.querySelectorAll(".he-explorer").forEach(box => box.dispatchEvent(new Event("reset")));
  following = false;
});

// An open list would keep the clicker's keys from the page, so a click takes the next option.
for (const list of document.querySelectorAll(".slides select")) {
  list.addEventListener("mousedown", event => {
    event.preventDefault();
    list.focus();
    list.selectedIndex = (list.selectedIndex + 1) % list.length;
    list.dispatchEvent(new Event("input"));
  });
}

// The speaker view holds copies of the slides. A control that is used in one follows in all.
{
  const copies = new BroadcastChannel(location.pathname.replace(/index\.html$/, ""));
  touchable.forEach((control, k) => {
    control.addEventListener(control.matches("button") ? "click" : "input", () => {
      const {value, checked, ariaPressed} = control;
      if (!following) copies.postMessage({k, value, checked, ariaPressed});
    });
  });
  copies.onmessage = ({data: {k, value, checked, ariaPressed}}) => {
    const control = touchable[k];
    following = true;
    if (!control.matches("button")) Object.assign(control, {value, checked}).dispatchEvent(new Event("input"));
    else if (control.matches(".he-presets *") || control.ariaPressed !== ariaPressed) control.click();
    following = false;
  };
}

// The speaker view is reveal.js's own page. It can be reached once it sends its first message.
const SPEAKER_STYLE = `
  body { font-family: system-ui, sans-serif }
  #upcoming-slide .label { inset: auto 10px 10px auto }
  #upcoming-slide iframe { pointer-events: none }
  [data-speaker-layout=default] #current-slide { width: 50%; height: 60% }
  [data-speaker-layout=default] #upcoming-slide { inset: 60% auto auto 0; width: 50% }
  [data-speaker-layout=default] #speaker-controls { top: 0; width: 50%; height: 100% }
  .speaker-controls-time { margin: 0; padding: 6px 150px 6px 16px; font-size: 13px }
  .speaker-controls-notes { padding-block: 0 }
  .speaker-controls-notes .label { display: none }
  .speaker-controls-notes .value { line-height: 1.3 }
  .speaker-controls-notes :is(p, ol) { margin: 0.5em 0 }`;
const NOTES_PIXELS = [24, 22, 20, 18, 17, 16, 15, 14];

addEventListener("message", ({source: speaker}) => {
  if (Reveal.isSpeakerNotes() || speaker?.opener !== window) return;
  const page = speaker.document, upcoming = page.querySelector("#upcoming-slide iframe");
  if (!upcoming || upcoming.inert) return;
  upcoming.inert = true; // or a click would give it the clicker's keys
  page.head.append(Object.assign(page.createElement("style"), {textContent: SPEAKER_STYLE}));
  const pane = page.getElementById("speaker-controls"), notes = pane.querySelector(".speaker-controls-notes .value");
  const fit = () => {
    NOTES_PIXELS.find(size => ((notes.style.fontSize = `${size}px`), pane.scrollHeight <= pane.clientHeight));
    pane.scrollTop = 0;
  };
  new speaker.MutationObserver(fit).observe(notes, {childList: true});
  new speaker.ResizeObserver(fit).observe(pane, {box: "border-box"});
  new speaker.ResizeObserver(fit).observe(pane.querySelector(".speaker-controls-time"));
});

// Plain printing gives one slide a page too. The class turns off reveal.js's style for paper.
if (!forPdf) {
  const paper = on => () => {
    root.classList.toggle("print-pdf", on);
    document.body.classList.toggle("he-paper", on);
  };
  addEventListener("beforeprint", paper(true));
  addEventListener("afterprint", paper(false));
}
