// The book reads well without this script. It mends labels and line breaks,
// and helps wide things to scroll.

// What the theme and docutils give to screen readers wrongly, or not at all.
for (const toggle of document.querySelectorAll("nav.bd-links summary")) {
  toggle.ariaLabel = `Pages under ${toggle.closest("li").querySelector("a").textContent}`;
}
for (const button of document.querySelectorAll(".search-button-field")) {
  button.removeAttribute("aria-label");
}
for (const source of document.querySelectorAll("div.citation")) source.role = "listitem";

// From a folder, a browser will not fetch the excerpts for search results.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Sphinx ranks a result no higher for having every word of the query in its own name.
if (window.Scorer) {
  const words = new URLSearchParams(location.search).get("q")?.toLowerCase().split(/\s+/) ?? [];
  Scorer.score = ([, title, , , score]) => {
    const typed = title.toLowerCase().replaceAll("&#x27;", "'");
    return score + (words.every((word) => typed.includes(word)) ? 100 : 0);
  };
}

// A browser breaks a line on either side of a formula, so its punctuation goes inside it.
for (const formula of document.querySelectorAll("article span.math")) {
  const { previousSibling: before, nextSibling: after } = formula;
  const opening = before?.data?.search(/[(“‘[]+$/) ?? -1;
  if (opening >= 0) formula.prepend(before.splitText(opening));
  const closing = after?.data?.match(/^([.,;:!?)\]”’-]|\p{L})+/u);
  if (closing) {
    after.splitText(closing[0].length);
    formula.append(after);
  }
}

function contentWidth(formula) {
  const content = new Range();
  content.selectNodeContents(formula);
  return content.getBoundingClientRect().width;
}

function fitWideContent() {
  // A scrolling box loses its baseline, so an inline formula becomes one only if it must.
  const formulas = [...document.querySelectorAll("article span.math")];
  const tooWide = formulas.map((formula) => {
    const block = formula.closest("p, li, dd, summary, h1, h2, h3");
    const width = contentWidth(formula);
    return block !== null && width > block.clientWidth + 1;
  });
  formulas.forEach((formula, i) => formula.classList.toggle("slt-wide", tooWide[i]));

  for (const box of document.querySelectorAll("article pre, .slt-wide")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  fitWideContent();
  addEventListener("resize", fitWideContent);
  document.addEventListener("toggle", fitWideContent, true);
});
