// The one way in which scripts talk to the server.

export const NO_ANSWER = _("SDM does not answer, or you are signed out. Load the page again.");

/** Like fetch(), but throws with words for the page: the server's own `error`, or those of `refusals` by status. */
export async function fetched(url, options, refusals = {}) {
  const response = await fetch(url, options).catch(() => null);
  if (!response || response.redirected) throw new Error(NO_ANSWER);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? { 413: _("The file is too large."), ...refusals }[response.status] ?? NO_ANSWER);
}

export const fetchedJson = async (...request) => (await fetched(...request)).json();

/** An element of this page as the server has it now, or null. */
export async function freshElement(id) {
  const text = await fetched(location.href).then((response) => response.text()).catch(() => "");
  return new DOMParser().parseFromString(text, "text/html").getElementById(id);
}

export const wait = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
