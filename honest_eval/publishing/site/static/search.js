// Searches the text that its page holds. Lessons come first, and the best of them is the one whose
// title and headings have the words.
"use strict";
{
  const KINDS = {lesson: "Lesson", glossary: "Glossary", manual: "Manual"};
  const ENDING = "(?:ations?|ated|ating|ate|age|ing|ies|ed|es|e|s|y)";
  const AROUND = 110; // letters of an excerpt on each side of the word
  const pages = JSON.parse(document.getElementById("he-pages").textContent);
  const box = document.querySelector(".he-search input");
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const stem = word => word.replace(new RegExp(`(?<=.{4})${ENDING}$`), "");
  const pattern = (stems, end = "\\p{L}*") => new RegExp(`(?<![\\p{L}\\d])((?:${stems.join("|")})${end})`, "giu");
  const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);

  function matches(query) {
    const stems = (query.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map(stem);
    const words = stems.map(each => pattern([each]));
    const phrase = pattern([stems.join("\\p{L}*[ -]")], `${ENDING}?(?!\\p{L})`); // "shap" is not "shapeless"
    const count = (text, word) => text.match(word)?.length ?? 0;
    const weight = ([heading, , text]) =>
      4 * count(heading, phrase) + count(text, phrase) + sum(words, word => Math.sign(count(`${heading} ${text}`, word))) / 10;
    // Each term of the glossary is a result of its own.
    const units = pages.flatMap(page => (page.kind === "glossary" ? page.sections.map(term => ({...page, sections: [term]})) : page));
    const found = units
      .filter(({sections, question}) => words.length && words.every(word => count(`${sections} ${question}`, word)))
      .map(page => {
        const [[title]] = page.sections;
        const named = words.every(word => count(`${title} ${page.name} ${page.question}`, word));
        const best = page.sections.reduce((a, b) => (weight(b) > weight(a) ? b : a));
        return {...page, title, named, best, score: 50 * named + count(`${page.controls}`, phrase) + sum(page.sections, weight)};
      })
      .filter(({kind, named}) => named || kind !== "glossary");
    const rank = ({kind}) => Object.keys(KINDS).indexOf(kind);
    return {found: found.sort((a, b) => rank(a) - rank(b) || b.score - a.score), phrase, any: pattern(stems)};
  }

  function excerpt(text, phrase, any) {
    const at = [text.search(phrase), text.search(any), 0].find(place => place >= 0);
    const start = at > AROUND ? text.indexOf(" ", at - AROUND) : 0, end = text.indexOf(" ", start + 2 * AROUND);
    return `${start ? "…" : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
  }

  function show() {
    const {found, phrase, any} = matches(box.value), list = document.getElementById("he-results");
    list.replaceChildren();
    for (const {name, kind, title, named, best: [heading, anchor, text]} of found) {
      const item = add(list, "li"), atTop = kind !== "glossary" && (named || heading === title);
      add(item, "small", {textContent: KINDS[kind] + (heading === title ? "" : ` · ${heading}`)});
      add(item, "a", {href: `${name}.html${atTop ? "" : `#${anchor}`}`, textContent: title});
      const words = add(item, "p");
      excerpt(text, phrase, any).split(any).forEach((part, k) => (k % 2 ? add(words, "mark", {textContent: part}) : words.append(part)));
    }
    const count = found.length ? `${found.length} found.` : "Nothing found. Try fewer words, or other ones.";
    document.getElementById("he-found").textContent = box.value.trim() && count;
  }

  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.addEventListener("input", show);
  show();
}
