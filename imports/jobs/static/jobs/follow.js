// Waits for a job that a page shows in place, such as a dry run.

/** Calls onProgress(label, fraction) until the job has finished, and returns its status. */
export async function followJob(progressUrl, onProgress) {
  for (let pause = 100; ; pause = Math.min(pause * 1.3, 1000)) {
    await new Promise((resume) => setTimeout(resume, pause));
    const response = await fetch(progressUrl);
    if (!response.ok || response.redirected) throw new Error("The job's progress cannot be read.");
    const { status, label, progress } = await response.json();
    if (status !== "queued" && status !== "running") return status;
    onProgress(status === "running" ? label || "Starting" : "Waiting for a worker", progress);
  }
}
