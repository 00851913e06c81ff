// Follows an unfinished job, and loads its page again when its status changes.
import { wait } from "../sdm/server.js";
import { followJob } from "./follow.js";

const box = document.getElementById("job-progress");
const label = box.querySelector("[role=status]");

function show(text, fraction, status) {
  if (status !== box.dataset.status) return location.reload();
  if (status === "running") box.querySelector("progress").value = fraction;
  label.textContent = text;
}

for (;;) {
  try {
    await followJob(box.dataset.url, show);
    break;
  } catch {
    label.textContent = _("SDM does not answer, or you are signed out. Trying again");
    await wait(1000);
  }
}
location.reload();
