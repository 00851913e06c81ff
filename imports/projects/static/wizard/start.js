// Opens a file as soon as it is dropped or chosen, unless the organization is still to be picked.
"use strict";
(() => {
  const form = document.getElementById("upload-form");
  const start = () => form.checkValidity() && !form.querySelector("button.default").disabled && form.requestSubmit();
  form.elements.file.addEventListener("change", start);
  // On a slow line the file may be chosen before this script has come. After Back, it is only the earlier one.
  if (form.elements.file.files.length && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") start();
  document.addEventListener("drop", (event) => event.dataTransfer.files.length === 1 && start());
})();
