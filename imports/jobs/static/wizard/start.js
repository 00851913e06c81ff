// Opens a file as soon as it is dropped or chosen, unless the organization is still to be picked.
"use strict";
(() => {
  const form = document.getElementById("upload-form");
  const start = () => form.checkValidity() && !form.querySelector("button.default").disabled && form.requestSubmit();
  form.elements.file.addEventListener("change", start);
  document.addEventListener("drop", (event) => event.dataTransfer.files.length === 1 && start());
})();
