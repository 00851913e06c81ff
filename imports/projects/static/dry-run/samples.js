// The file that a dry run tries, and how it is read: with which input format, and with which answers.

import { fetchedJson } from "../sdm/server.js";
import { identity } from "./freshness.js";

export class Samples {
  answers = [];
  saved; // Changes whenever one of the organization's input or output formats does.
  #known = new Map(); // By id: what the server said of an upload, and its `file` if it was chosen on this page.

  constructor(file, upload, format) {
    Object.assign(this, { file, upload, format });
    file.addEventListener("change", () => {
      if (!this.#isSameName()) this.#readAs({});
    });
    upload.addEventListener("change", () => {
      file.value = "";
      this.#readAs(this.#known.get(upload.value));
    });
  }

  async load(url) {
    const { samples, formats, saved } = await fetchedJson(url);
    this.saved = saved;
    this.#known = new Map(samples.map((sample) => [String(sample.id), sample]));
    this.#offerFormats(formats);
    this.#offer();
    if (!this.file.files.length) this.#readAs(this.#known.get(this.upload.value));
  }

  /** Formats may have been changed in another tab, or by a colleague. */
  async catchUp(url) {
    const { formats, saved } = await fetchedJson(url);
    if (saved !== this.saved) this.#offerFormats(formats, this.format?.value);
    this.saved = saved;
  }

  #offerFormats(formats, chosen) {
    this.format?.replaceChildren(...formats.map(([value, label]) => new Option(label, value, false, String(value) === String(chosen))));
  }

  /** The sample on the user's disk, if it came from there. */
  get files() {
    return [this.file.files[0] ?? this.#known.get(this.upload.value)?.file].filter(Boolean);
  }

  get identity() {
    return this.files.length ? identity(this.files[0]) : this.upload.value;
  }

  get reading() {
    return { read_with: this.format?.value ?? "", answers: JSON.stringify(this.answers) };
  }

  /** The next run takes the stored file, and need not send it again. */
  stored(sample, file) {
    this.#known = new Map([[String(sample.id), { ...sample, file }], ...this.#known]);
    this.#offer();
    if (this.file.files[0] === file) this.file.value = "";
  }

  #offer() {
    this.upload.replaceChildren(...[...this.#known].map(([id, { label }]) => new Option(label, id)));
    this.upload.parentElement.hidden = !this.#known.size;
  }

  /** A sample that was mended and chosen again keeps its format and its answers. */
  #isSameName() {
    return this.file.files[0]?.name === this.#known.get(this.upload.value)?.file?.name;
  }

  #readAs({ answers = [], input_format = "automatic" } = {}) {
    this.answers = answers;
    if (!this.format) return;
    this.format.value = input_format;
    if (!this.format.value) this.format.value = "automatic";
  }
}
