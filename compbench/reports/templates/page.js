const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = heading.classList.contains("n");
  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const key = numeric ? parseFloat(cell.dataset.value) : cell.textContent;
    return { row, key, empty: key === "" || Number.isNaN(key) };
  });
  // Empty cells go last in either direction.
  keyed.sort((a, b) => a.empty - b.empty || sign * (numeric ? a.key - b.key : collator.compare(a.key, b.key)));
  for (const { row } of keyed) body.append(row);
}

for (const heading of document.querySelectorAll("th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}
