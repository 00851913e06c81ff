// The upload form: takes a file dropped anywhere on the page, and shows the upload's progress.
"use strict";
(() => {
  const form = document.getElementById("upload-form");
  if (!form) return;
  const target = form.getAttribute("action") ?? location.pathname;
  const input = form.elements.file;
  const dropzone = form.querySelector(".sdm-dropzone");
  const button = form.querySelector("button.default");
  const bar = document.getElementById("upload-progress");
  const state = document.getElementById("upload-state");
  const errors = document.getElementById("upload-errors");

  function showError(text) {
    const note = Object.assign(document.createElement("p"), { className: "errornote", textContent: text });
    errors.replaceChildren(note);
  }

  function setBusy(busy) {
    button.disabled = busy;
    bar.hidden = !busy;
    state.textContent = busy ? _("Uploading") : "";
  }

  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    dropzone.classList.add("sdm-dragging");
  });
  document.addEventListener("dragleave", () => dropzone.classList.remove("sdm-dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    dropzone.classList.remove("sdm-dragging");
    const { files } = event.dataTransfer;
    if (files.length > 1 && !input.multiple) return showError(_("Drop one file at a time."));
    if (!files.length) return;
    input.files = files;
    errors.replaceChildren();
  });
  window.addEventListener("pageshow", () => setBusy(false)); // also after the Back button

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    errors.replaceChildren();
    if ([...input.files].some((file) => file.size > Number(input.dataset.maxBytes))) {
      const files = dropzone.querySelector(".sdm-hint").textContent;
      showError(_("This file is too large. SDM takes {files}", { files }));
      return;
    }
    const request = new XMLHttpRequest(); // fetch() cannot report an upload's progress
    request.open("POST", target);
    request.responseType = "document";
    request.upload.onprogress = ({ loaded, total }) => {
      bar.value = loaded / total;
      state.textContent = _("Uploading: {percent}%", { percent: Math.floor(bar.value * 100) });
    };
    request.onloadend = () => {
      if (request.status === 200 && new URL(request.responseURL).pathname !== target) {
        location.assign(request.responseURL);
        return;
      }
      // Only the errors are replaced, so that the chosen file stays chosen.
      setBusy(false);
      const answered = request.response?.getElementById("upload-errors");
      if (answered) errors.replaceChildren(...answered.children);
      else showError(_("The upload did not go through. Check your connection, reload the page and try again."));
    };
    setBusy(true);
    request.send(new FormData(form));
  });
})();
