// Shows the records anew whenever a column gets another role.

import { fetched } from "../sdm/server.js";

const form = document.getElementById("roles");
const result = document.getElementById("result");
let latest = 0;

form.addEventListener("change", async () => {
  const own = ++latest;
  let shown;
  try {
    const text = await (await fetched(location.href, { method: "POST", body: new FormData(form) })).text();
    shown = new DOMParser().parseFromString(text, "text/html").getElementById("result").childNodes;
  } catch (error) {
    shown = [error.message];
  }
  if (own === latest) result.replaceChildren(...shown);
});
