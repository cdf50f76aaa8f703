// What the book adds to its theme. The functions are attached to events at the end of this file.

// Tables

/** Open the folded table that the address leads to. */
function unfoldTarget() {
  const id = decodeURIComponent(location.hash.slice(1));
  const folded = document.getElementById(id)?.querySelector(":scope > details");
  if (folded) folded.open = true;
}

/** Keep the class "cut" on whatever is wider than the page, so that book.css can show a hint. */
function watchWideContent() {
  const boxes = document.querySelectorAll(
    ".text_html, .pst-scrollable-table-container, .formula, .output pre",
  );
  const mark = (box) => box.classList.toggle("cut", box.scrollWidth > box.clientWidth + 1);
  const observer = new ResizeObserver(() => requestAnimationFrame(() => boxes.forEach(mark)));
  for (const box of boxes) {
    observer.observe(box);
    for (const table of box.querySelectorAll("table")) observer.observe(table);
  }
}

// Figures

/** Show a clicked figure in a dialog. A phone would shrink the bare file to its screen again. */
function enlargeFigure(event) {
  const link = event.target.closest("article a[href$='.png']");
  const wantsNewTab = event.ctrlKey || event.metaKey;
  if (!link || wantsNewTab) return;
  event.preventDefault();

  const figure = link.closest("figure") ?? link;
  const image = new Image();
  image.src = link.href;
  image.alt = figure.querySelector("img")?.alt ?? "";
  const button = document.createElement("button");
  button.textContent = "Close";

  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.append(button, image);
  dialog.addEventListener("click", () => dialog.remove());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

// Search. In these patterns, [^] is any character, a line break included.

const ARTICLE = /<article[^]*<\/article>/;
const FOLDED_CODE = /<details class="[^"]*hide[^]*?<\/details>/g; // mostly imports

/** Stand in for `fetch`, which is forbidden in a book that is opened from the disk.
 *
 * The search fetches pages to show excerpts. This loads the script that build.py saves beside each.
 */
function fetchPageFromScript(url) {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = `${url}.js`;
    script.onload = () => {
      const article = script.dataset.page.match(ARTICLE)[0].replace(FOLDED_CODE, "");
      resolve(new Response(`<main role="main">${article}</main>`));
    };
    document.head.append(script);
  });
}

/** Add the words that were searched for to the address of a clicked search result. */
function passOnSearchWords(event) {
  const link = event.target.closest("#search-results a");
  const searchBoxes = [...document.querySelectorAll("input[name=q]")];
  const words = searchBoxes.find((box) => box.value)?.value;
  if (link && words) link.search = new URLSearchParams({ highlight: words });
}

/** Mark those words. Sphinx would not, since with this theme it takes every page for its search page. */
function highlightSearchWords() {
  if (new URLSearchParams(location.search).has("highlight")) SphinxHighlight.highlightSearchWords();
}

/** Scroll to the first marked word: in the section that the address names, or else best in prose. */
function showFirstSearchWord() {
  const word =
    document.querySelector(":target .highlighted") ??
    document.querySelector("article :is(h1, h2, h3, p) .highlighted") ??
    document.querySelector("article .highlighted");
  if (!word) return;
  for (let ancestor = word; ancestor; ancestor = ancestor.parentElement) {
    if (ancestor.tagName === "DETAILS") ancestor.open = true;
  }
  word.scrollIntoView({ block: "center" });
}

const MILLISECONDS_TO_HIGHLIGHT = 50; // time for Sphinx to mark the words

window.fetch = fetchPageFromScript; // on every page, since a search can start from any
addEventListener("hashchange", unfoldTarget);
addEventListener("DOMContentLoaded", unfoldTarget);
addEventListener("DOMContentLoaded", watchWideContent);
addEventListener("DOMContentLoaded", highlightSearchWords);
addEventListener("click", enlargeFigure);
addEventListener("click", passOnSearchWords);
addEventListener("load", () => setTimeout(showFirstSearchWord, MILLISECONDS_TO_HIGHLIGHT));
