// What the book adds to Sphinx's search. The functions are attached at the end of this file.

// The papers' items, which items.js lists

const KIND_AND_NUMBER = /\b([a-z]{2,})(?:\.?\s*\(?(\d+(?:\.\d+)?)|[.\s]+([ivx]+)\b)/g;

/** Return the items that a query names. "Fig. 4", "figure 4" and "fig4" all name the same. */
function itemsNamedIn(query) {
  const mentions = [...query.toLowerCase().matchAll(KIND_AND_NUMBER)];
  return PAPER_ITEMS.filter((item) => {
    const [kind, number] = item.name.toLowerCase().split(/\.? /);
    const isKind = (word) => kind.startsWith(word) || word.startsWith(kind);
    return mentions.some(([, word, arabic, roman]) => isKind(word) && (arabic ?? roman) === number);
  });
}

/** Put those items before Sphinx's own results, which take no notice of a number. */
function findItemsFirst() {
  if (typeof Search === "undefined") return;
  const findWords = Search._performSearch;
  Search._performSearch = (query, ...terms) => {
    const results = itemsNamedIn(query).map((item) => {
      const title = `${item.name} of ${item.paper}`;
      const score = Infinity;
      return [item.page, title, `#${item.anchor}`, item.subject, score, item.page, "item"];
    });
    return [...findWords(query, ...terms), ...results.reverse()]; // The last is shown first.
  };
}

// Excerpts and marked words. In these patterns, [^] is any character, a line break included.

const ARTICLE = /<article[^]*<\/article>/;
const FOLDED_CODE = /<details class="[^"]*hide[^]*?<\/details>/g; // mostly imports

/** Stand in for `fetch`, which is forbidden in a book that is opened from the disk.
 *
 * The search fetches pages to show excerpts. This loads the script that search.py saves beside each.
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

/** Add the words that were searched for to the address of a clicked search result.
 *
 * A result for an item of a paper is left alone, since it leads to the top of the item's section.
 */
function passOnSearchWords(event) {
  const link = event.target.closest("#search-results li:not(.kind-item) a");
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
addEventListener("DOMContentLoaded", findItemsFirst, { capture: true }); // before Sphinx searches
addEventListener("DOMContentLoaded", highlightSearchWords);
addEventListener("click", passOnSearchWords);
addEventListener("load", () => setTimeout(showFirstSearchWord, MILLISECONDS_TO_HIGHLIGHT));
