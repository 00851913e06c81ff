// Follows a delivery, and loads its page again when it has been checked.
import { followJob } from "../jobs/follow.js";
import { wait } from "../sdm/server.js";

const bar = document.getElementById("progress");

try {
  await followJob(bar.dataset.url, (label, fraction, status) => status === "running" && (bar.value = fraction));
} catch {
  // The page itself says why, if the link has ended. It can only be loaded once the connection is back.
  do await wait(5000);
  while (!(await fetch(bar.dataset.url).catch(() => null)));
}
location.replace(location.pathname);
