// The book's sidebar and figures. The functions are attached to events at the end of this file.

/** Scroll the sidebar to the current page. The theme would put it back where it was before. */
function showCurrentPage() {
  const entry = document.querySelector(".bd-docs-nav a.current");
  const sidebar = entry?.closest(".bd-sidebar-primary");
  if (!sidebar) return;
  const place = entry.getBoundingClientRect();
  const frame = sidebar.getBoundingClientRect();
  const isInView = place.top >= frame.top && place.bottom <= Math.min(frame.bottom, innerHeight);
  if (!isInView) sidebar.scrollTop += place.top - frame.top - sidebar.clientHeight / 2;
}

/** Do that whenever the sidebar is opened, since on a phone the theme then builds it anew. */
function followSidebarButton(event) {
  if (event.target.closest(".primary-toggle")) requestAnimationFrame(showCurrentPage);
}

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

addEventListener("load", showCurrentPage);
addEventListener("click", followSidebarButton, { capture: true }); // the theme stops the event
addEventListener("click", enlargeFigure);
