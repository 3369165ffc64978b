// Starts reveal.js, and keeps the clicker in charge whatever has the focus.
"use strict";

const PAGE_KEYS = [33, 34]; // the speaker view passes on a key by its code alone
const root = document.documentElement;
const forPdf = /print-pdf/.test(location.search);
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
  if (Reveal.isSpeakerNotes() && !Reveal.getConfig().postMessageEvents) Reveal.next();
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
Reveal.on("slidechanged", () => document.activeElement.blur());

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
  let following = false;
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

// Plain printing gives one slide a page too. The class turns off reveal.js's style for paper.
if (!forPdf) {
  const paper = on => () => {
    root.classList.toggle("print-pdf", on);
    document.body.classList.toggle("he-paper", on);
  };
  addEventListener("beforeprint", paper(true));
  addEventListener("afterprint", paper(false));
}
