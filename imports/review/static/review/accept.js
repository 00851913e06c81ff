// Accepting closes a review for good, so it is asked about first.
document.addEventListener("submit", (event) => {
  const question = _("Accept the output without the rejected rows? They can no longer be fixed after that.");
  if (event.submitter?.matches("[data-closes-review]") && !confirm(question)) event.preventDefault();
});
