// The review's requests. Each gives an object, which has `error` if it did not work.
import { followJob } from "../jobs/follow.js";

const NO_ANSWER = { error: "SDM does not answer, or you are signed out. Load the page again." };

export async function post(base, action, fields) {
  const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
  try {
    const response = await fetch(`${base}${action}/`, { method: "POST", headers, body: new URLSearchParams(fields) });
    return await response.json();
  } catch {
    return NO_ANSWER;
  }
}

/** For what a worker finds out. */
export async function ask(base, action, fields, { query = "", onProgress = () => {} } = {}) {
  const errand = await post(base, action, fields);
  if (errand.error) return errand;
  try {
    await followJob(errand.progress, onProgress);
    return { id: errand.id, ...(await (await fetch(errand.answer + query)).json()) };
  } catch {
    return NO_ANSWER;
  }
}

/** `html` is rendered, and so escaped, by the server. */
export function show(answer, element) {
  if (answer.error) element.textContent = answer.error;
  else element.innerHTML = answer.html;
}
