// An explorer's things to try, as buttons. `move(position, number)` must set the controls.

const INVITATION = "Choose a button. It moves the sliders, and asks you about the picture.";

class Presets {
  constructor(element, {presets, start}, move) {
    if (!presets.length) return;
    const bar = add(element, "div", {className: "he-presets", role: "group", ariaLabel: "Things to try"});
    const button = (number, position, properties) =>
      add(bar, "button", {type: "button", onclick: () => (this.show(number), move(position, number)), ...properties});
    add(bar, "b", {textContent: "Try:"});
    this.buttons = presets.map(({label, position}, k) => button(k + 1, position, {textContent: `${k + 1}. ${label}`}));
    button(0, start, {textContent: "Reset", className: "he-reset"});
    const asks = add(bar, "div", {className: "he-asks", ariaLive: "polite"});
    this.questions = [INVITATION, ...presets.map(preset => preset.question)].map(textContent => add(asks, "div", {textContent}));
    this.show(0);
  }

  // They count from 1, and 0 is none.
  show(number) {
    this.buttons?.forEach((button, k) => (button.ariaPressed = k + 1 === number));
    this.questions?.forEach((question, k) => (question.style.visibility = k === number ? "" : "hidden"));
  }
}
