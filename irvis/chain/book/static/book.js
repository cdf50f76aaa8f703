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
  boxes.forEach((box) => watcher.observe(box));
});
