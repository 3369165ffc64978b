// What a page needs on a small screen or without a mouse.
"use strict";

// A phone shows a wide figure too small to read, so a tap gives it its full size, to be panned.
for (const picture of document.querySelectorAll(".he-figure, .he-screen")) {
  picture.addEventListener("click", () => picture.classList.toggle("he-enlarged"));
}

// Whatever scrolls sideways must be within reach of the keyboard.
{
  const watcher = new ResizeObserver(entries => {
    for (const {target} of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const wide = "article :is(pre, .table-wrapper, .he-html, .he-formula)";
  document.querySelectorAll(wide).forEach(element => watcher.observe(element));
}

// MyST-NB gives every fold the same spoken name, in place of the words that say what it holds.
document.querySelectorAll("details.hide > summary").forEach(summary => summary.removeAttribute("aria-label"));
