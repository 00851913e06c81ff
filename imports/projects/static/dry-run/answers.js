// The questions in a dry run's result, and the answers that hold for it.

import { fetchedJson } from "../sdm/server.js";

/** Calls `apply` with the server's reply: the `answers` that now hold, and what changes in the page's editors. */
export function listenForAnswers(result, apply) {
  const section = result.querySelector("#dry-run-questions");
  if (!section) return;
  const problem = section.querySelector("[role=alert]");
  for (const input of section.querySelectorAll("input")) input.setAttribute("form", "none"); // not for Save
  let isBusy = false;
  section.addEventListener("click", async ({ target: button }) => {
    if (!button.matches("button") || isBusy) return;
    isBusy = true;
    const body = new FormData();
    body.set("csrfmiddlewaretoken", button.form.elements.csrfmiddlewaretoken.value);
    body.set("action", button.value);
    for (const { name, value } of section.querySelectorAll("input:checked")) body.set(name, value);
    try {
      const reply = await fetchedJson(section.dataset.url, { method: "POST", body });
      problem.textContent = reply.errors?.join(" ") ?? "";
      if (!reply.errors && section.isConnected && !section.closest(".sdm-stale")) await apply(reply);
    } catch (error) {
      problem.textContent = error.message;
    }
    isBusy = false;
  });
}
