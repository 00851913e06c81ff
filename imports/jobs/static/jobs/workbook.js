// Follows the job that writes a workbook or an export. This page's own address then answers with the file, or says why not.
import { followJob } from "./follow.js";

const box = document.getElementById("workbook");
const label = box.querySelector("[role=status]");
try {
  const status = await followJob(box.dataset.url, (text) => (label.textContent = text));
  if (status === "done") {
    box.querySelector("progress").value = 1;
    box.querySelector(".sdm-intro").remove();
    label.textContent = _("The file is ready, and your browser is downloading it.");
  }
  const ready = new URL(location.pathname + location.search, location.origin);
  ready.searchParams.set("job", box.dataset.job);
  location.replace(ready);
} catch (error) {
  label.textContent = error.message;
}
