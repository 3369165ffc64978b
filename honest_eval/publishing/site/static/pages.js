// What a page has and a slide has not: a memory, the glossary at hand, and a fit to a small screen.
"use strict";

const all = selector => [...document.querySelectorAll(selector)];

// The switch for the code. What the reader is looking at stays where it is.
{
  const code = document.getElementById("he-code");
  let anchor, top;
  const note = () => {
    anchor = all("article :is(section > p, h1, h2, h3, .cell_output)").find(each => each.getBoundingClientRect().bottom > 60);
    top = anchor?.getBoundingClientRect().top;
  };
  all("label[for=he-code], .he-code-switch").forEach(label => {
    for (const type of ["pointerdown", "keydown"]) label.addEventListener(type, note);
  });
  code.addEventListener("change", () => {
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
    anchor = null;
    localStorage.setItem("code", code.checked ? "shown" : "hidden");
  });
}

// A prediction opens the result that follows it, and every answer is remembered.
all(".he-question, .he-result").forEach((question, k, parts) => {
  const options = [...question.querySelectorAll(".he-options button")];
  const key = `${location.pathname} ${question.dataset.id}`, earlier = localStorage.getItem(key);
  for (const option of options) {
    option.addEventListener("click", () => {
      if (option.ariaPressed === "false") return localStorage.removeItem(key);
      if (question.matches(".he-prediction") && parts[k + 1]?.matches(".he-result")) parts[k + 1].open = true;
      localStorage.setItem(key, option.value);
    });
  }
  options.find(option => option.value === earlier)?.click();
});

// A term shows its meaning under the pointer, with the focus, or at a tap.
{
  const terms = JSON.parse(document.getElementById("he-terms")?.textContent ?? "{}");
  const card = Object.assign(document.createElement("span"), {className: "he-meaning", id: "he-meaning", role: "tooltip"});
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  let open, closing;

  function hide() {
    clearTimeout(closing);
    open?.removeAttribute("aria-describedby");
    open = null;
    card.remove();
  }

  function show(link, [heading, , text]) {
    hide();
    (open = link).setAttribute("aria-describedby", card.id);
    const more = make("a", {href: link.href, textContent: "Open the glossary", tabIndex: -1});
    card.replaceChildren(make("b", {textContent: heading}), text, more);
    document.body.append(card);
    const {left, top, bottom} = link.getBoundingClientRect();
    const below = bottom + card.offsetHeight + 12 < innerHeight;
    card.style.left = `${Math.max(8, Math.min(left - 16, document.body.clientWidth - card.offsetWidth - 8))}px`;
    card.style.top = `${scrollY + (below ? bottom + 6 : top - card.offsetHeight - 6)}px`;
  }

  const hideSoon = event => event.pointerType === "mouse" && (closing = setTimeout(hide, 250));
  for (const link of all("article a[href^='glossary.html#']")) {
    const term = terms[link.hash.slice(1)];
    if (!term) continue;
    let tapped = false;
    link.classList.add("he-term");
    link.addEventListener("pointerenter", event => event.pointerType === "mouse" && show(link, term));
    link.addEventListener("pointerleave", hideSoon);
    link.addEventListener("focus", () => link.matches(":focus-visible") && show(link, term));
    link.addEventListener("blur", () => tapped || card.matches(":hover") || hide());
    link.addEventListener("pointerdown", event => (tapped = event.pointerType !== "mouse"));
    link.addEventListener("click", event => tapped && (event.preventDefault(), show(link, term)));
  }
  card.addEventListener("pointerenter", () => clearTimeout(closing));
  card.addEventListener("pointerleave", hideSoon);
  addEventListener("pointerdown", event => card.contains(event.target) || hide());
  addEventListener("keydown", event => event.key === "Escape" && hide());
}

// A step's question is about the picture, so both come into view.
for (const button of all(".he-presets button")) {
  const box = button.closest(".he-explorer");
  button.addEventListener("click", () => {
    const fits = box.offsetHeight < innerHeight;
    (fits ? box : button.closest(".he-to-try")).scrollIntoView({block: fits ? "nearest" : "start"});
  });
}

// Calls `fit` when an element gets another width. A change of height does not call it, or what it
// does could call it again without end.
function onWidth(selector, fit) {
  const widths = new Map();
  const watcher = new ResizeObserver(entries => {
    for (const {target, contentRect: {width}} of entries) {
      if (width && widths.get(target) !== width) requestAnimationFrame(() => fit(target));
      widths.set(target, width);
    }
  });
  all(selector).forEach(element => watcher.observe(element));
}

// A table that is too wide becomes a list of its rows, and a formula shrinks.
onWidth("article :is(pre, .table-wrapper, .he-html, .he-printed, .he-formula)", box => {
  const cut = () => box.scrollWidth > box.clientWidth;
  box.classList.remove("he-rows");
  box.style.removeProperty("--he-shrink");
  if (cut() && box.matches(".he-formula")) box.style.setProperty("--he-shrink", (0.96 * box.clientWidth) / box.scrollWidth);
  if (cut() && box.querySelector("table")) {
    for (const cell of box.querySelectorAll("tbody :is(td, th)")) {
      cell.dataset.heading = cell.closest("table").tHead?.rows[0].cells[cell.cellIndex]?.textContent.trim() ?? "";
    }
    box.classList.add("he-rows");
  }
  if (cut()) box.tabIndex = 0; // so that the keyboard can scroll it
  else box.removeAttribute("tabindex");
});

// Where a picture's labels are still too small, a tap enlarges it around the finger.
for (const view of all(".he-wide, .he-figure:not(:has(.he-stack))")) {
  view.addEventListener("click", ({clientX}) => {
    const from = clientX - view.getBoundingClientRect().left;
    view.classList.toggle("he-enlarged");
    view.scrollLeft = (from / view.clientWidth) * view.scrollWidth - from;
  });
}

// MyST-NB gives every fold the same spoken name, in place of the words that say what it holds.
all("details.hide > summary").forEach(summary => summary.removeAttribute("aria-label"));
