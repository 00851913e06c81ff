// The review's requests. Each gives an object, which has `error` if it did not work.
import { followJob } from "../jobs/follow.js";
import { fetchedJson } from "../sdm/server.js";

export async function post(base, action, fields) {
  const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
  try {
    return await fetchedJson(`${base}${action}/`, { method: "POST", headers, body: new URLSearchParams(fields) });
  } catch (error) {
    return { error: error.message };
  }
}

/** For what a worker finds out. */
export async function ask(base, action, fields, { query = "", onProgress = () => {} } = {}) {
  const job = await post(base, action, fields);
  if (job.error) return job;
  try {
    await followJob(job.progress, onProgress);
    return { id: job.id, ...(await fetchedJson(job.answer + query)) };
  } catch (error) {
    return { error: error.message };
  }
}

/** `html` is rendered, and so escaped, by the server. */
export function show(answer, element) {
  if (answer.error) element.textContent = answer.error;
  else element.innerHTML = answer.html;
}
