// The book's tables. The functions are attached to events at the end of this file.

/** Open the folded table that the address leads to. */
function unfoldTarget() {
  const id = decodeURIComponent(location.hash.slice(1));
  const folded = document.getElementById(id)?.querySelector(":scope > details");
  if (folded) folded.open = true;
}

/** Return the cells that label a table's rows, as a list for each column of labels.
 *
 * They are the heading cells that begin its rows or, if there are none, its first column.
 */
function rowLabels(table) {
  const countHeadings = (row) => row.querySelectorAll(":scope > th").length;
  const rows = [...(table.tBodies[0]?.rows ?? [])];
  if (!rows.length) return [];
  const levels = countHeadings(rows[0]) || 1;
  const columns = Array.from({ length: levels }, () => []);
  for (const row of rows) {
    // A label that spans several rows is absent from all but the first of them.
    const labels = [...row.cells].slice(0, countHeadings(row) || 1);
    labels.forEach((cell, i) => columns[levels - labels.length + i]?.push(cell));
  }
  for (const row of table.tHead?.rows ?? []) {
    let column = 0;
    for (const cell of row.cells) {
      if (column + cell.colSpan <= levels) columns[column].push(cell);
      column += cell.colSpan;
    }
  }
  return columns;
}

/** Mark a table's row labels, and say where each stays, so that book.css can hold them there. */
function pinRowLabels(table) {
  const columns = rowLabels(table);
  table.style.setProperty("--levels", columns.length);
  for (const cell of columns.flat()) cell.classList.add("row-label");
  let left = 0;
  for (const cells of columns) {
    for (const cell of cells) cell.style.left = `${left}px`;
    left += cells[0].getBoundingClientRect().width;
  }
}

/** Keep the class "cut" on whatever is wider than the page, and pin the row labels within it. */
function watchWideContent() {
  const boxes = document.querySelectorAll(".text_html, .pst-scrollable-table-container, .formula");
  const isWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const mark = (box) => {
    if (isWide(box)) box.querySelectorAll("table.dataframe, table.table").forEach(pinRowLabels);
    box.classList.toggle("cut", isWide(box));
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(() => boxes.forEach(mark)));
  for (const box of boxes) {
    observer.observe(box);
    for (const table of box.querySelectorAll("table")) observer.observe(table);
  }
}

addEventListener("hashchange", unfoldTarget);
addEventListener("DOMContentLoaded", unfoldTarget);
addEventListener("DOMContentLoaded", watchWideContent);
