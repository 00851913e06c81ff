// Keeps one empty row at the end of a list of rows, and lets the others be removed.

for (const list of document.querySelectorAll("[data-more-rows]")) {
  const last = () => [...list.querySelectorAll("[data-row]")].at(-1);
  const empty = last().cloneNode(true);
  list.addEventListener("input", ({ target }) => target.value && last().contains(target) && last().after(empty.cloneNode(true)));
  list.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-row]");
    if ("remove" in target.dataset && row !== last()) row.remove();
  });
}
