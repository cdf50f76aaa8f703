// Open a folded table when a link leads to it, and mark whatever is wider than the page.
function unfold() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  target?.querySelector(":scope > details")?.setAttribute("open", "");
}
addEventListener("hashchange", unfold);
addEventListener("DOMContentLoaded", () => {
  unfold();
  const boxes = document.querySelectorAll(".text_html, .pst-scrollable-table-container, .formula, .output pre");
  const mark = (box) => box.classList.toggle("cut", box.scrollWidth > box.clientWidth + 1);
  const watcher = new ResizeObserver(() => requestAnimationFrame(() => boxes.forEach(mark)));
  boxes.forEach((box) => [box, ...box.querySelectorAll("table")].forEach((e) => watcher.observe(e)));
});
// Enlarge a figure in place: a phone would shrink the bare file to its screen again.
addEventListener("click", (event) => {
  const link = event.target.closest("article a[href$='.png']");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const box = Object.assign(document.createElement("dialog"), { className: "enlarged" });
  const alt = (link.closest("figure") ?? link).querySelector("img")?.alt ?? "";
  box.append(Object.assign(document.createElement("button"), { textContent: "Close" }));
  box.append(Object.assign(new Image(), { src: link.href, alt }));
  box.onclick = box.onclose = () => box.remove();
  document.body.appendChild(box).showModal();
});
const FOLDED = /<details class="[^"]*hide[^]*?<\/details>/g;  // code, mostly imports
// The search, which any page may start, reads its excerpts from the scripts that build.py writes.
window.fetch = (url) => new Promise((resolve) => {
  const script = Object.assign(document.createElement("script"), { src: `${url}.js` });
  const article = () => script.dataset.page.match(/<article[^]*<\/article>/)[0].replace(FOLDED, "");
  script.onload = () => resolve(new Response(`<main role="main">${article()}</main>`));
  document.head.append(script);
});
// It passes its words on. Sphinx would not mark them, since it takes every page for its search page.
addEventListener("click", (event) => {
  const link = event.target.closest("#search-results a");
  const words = [...document.querySelectorAll("input[name=q]")].map((box) => box.value).find(Boolean);
  if (link && words) link.search = new URLSearchParams({ highlight: words });
});
addEventListener("DOMContentLoaded", () => {
  if (new URLSearchParams(location.search).has("highlight")) SphinxHighlight.highlightSearchWords();
});
// Go to the first of them, within the section that the link names, or else in prose.
addEventListener("load", () => setTimeout(() => {
  const word = [":target", "article :is(h1, h2, h3, p)", "article"]
    .map((place) => document.querySelector(`${place} .highlighted`)).find(Boolean);
  for (let box = word; box; box = box.parentElement) if (box.tagName === "DETAILS") box.open = true;
  word?.scrollIntoView({ block: "center" });
}, 50));
