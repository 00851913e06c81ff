// Talking to the server about jobs.

/** Like fetch(), but an answer that is not the one asked for throws, with words for the page. */
export async function fetched(url, options) {
  const response = await fetch(url, options);
  if (response.status === 413) throw new Error("The file is too large.");
  if (!response.ok || response.redirected) throw new Error("That did not go through. You may have been signed out.");
  return response;
}

/** Calls onProgress(label, fraction, status) until the job ends, and returns its last status. */
export async function followJob(progressUrl, onProgress) {
  // Most jobs are over within a second; long ones are asked less often.
  for (let pause = 100; ; pause = Math.min(pause * 1.3, 1000)) {
    await wait(pause);
    const { status, label, progress } = await (await fetched(progressUrl)).json();
    if (status !== "queued" && status !== "running") return status;
    onProgress(status === "running" ? label || "Starting" : "Waiting for a worker", progress, status);
  }
}

export const wait = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
