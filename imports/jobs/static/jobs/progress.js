// Follows an unfinished job, and loads its page again when its status changes.
"use strict";
(() => {
  const box = document.getElementById("job-progress");
  const bar = box.querySelector("progress");
  const label = box.querySelector("[role=status]");
  let pause = 150; // most jobs are over within a second; long ones are asked less often

  async function poll() {
    try {
      const response = await fetch(box.dataset.url);
      if (response.redirected) return location.reload(); // signed out
      const job = await response.json();
      if (job.status !== box.dataset.status) return location.reload();
      if (job.status === "running") bar.value = job.progress;
      label.textContent = job.status === "running" ? job.label || "Starting" : "Waiting for a worker";
    } catch {
      label.textContent = "SDM does not answer. Trying again";
    }
    pause = Math.min(pause * 1.3, 1000);
    setTimeout(poll, pause);
  }
  setTimeout(poll, pause);
})();
