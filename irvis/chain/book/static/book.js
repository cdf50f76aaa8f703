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
