// Follows a job until it ends.
import { fetchedJson, wait } from "../sdm/server.js";

/** Calls onProgress(label, fraction, status) until the job ends, and returns its last status.
 *  onFirstRows() is awaited once, when a dry run has its first answer. */
export async function followJob(progressUrl, onProgress, firstLabel = _("Starting"), onFirstRows = null) {
  // Most jobs are over within a second; long ones are asked less often.
  for (let pause = 100; ; pause = Math.min(pause * 1.3, 1000)) {
    await wait(pause);
    const { status, label, progress, has_first_rows } = await fetchedJson(progressUrl);
    if (status !== "queued" && status !== "running") return status;
    onProgress(label || firstLabel, progress, status);
    if (has_first_rows && onFirstRows) {
      await onFirstRows();
      onFirstRows = null;
    }
  }
}
