// The page of held changes: ticks, the arrow keys, and keeping one's place from one decision to the next.
import { followJob } from "../jobs/follow.js";

const PLACE = "sdm-deciding";
const CONTROLS = "input, button";

// The second click of a double click may land on the next page, where another article has taken the place.
document.querySelector(".sdm-deciding").addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

const form = document.getElementById("rows");
const all = document.getElementById("tick-all");
if (all) {
  const articles = [...form.querySelectorAll("tbody")];
  const ticks = articles.map((article) => article.querySelector("input"));

  form.addEventListener("change", ({ target }) => {
    if (target === all) for (const tick of ticks) tick.checked = all.checked;
    const count = ticks.filter((tick) => tick.checked).length;
    form.querySelector("output").value = count;
    all.checked = count === ticks.length;
    all.indeterminate = count > 0 && count < ticks.length;
  });

  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.type === "checkbox") event.preventDefault();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const article = event.target.closest("tbody");
    if (!step || !article) return;
    event.preventDefault();
    const column = [...article.querySelectorAll(CONTROLS)].indexOf(event.target);
    articles[articles.indexOf(article) + step]?.querySelectorAll(CONTROLS)[column].focus();
  });

  form.addEventListener("submit", ({ submitter }) => {
    sessionStorage.setItem(PLACE, articles.indexOf(submitter.closest("tbody")));
  });

  // The tick box, not the button: a key that is held down must not decide the next article too.
  const place = Number(sessionStorage.getItem(PLACE) ?? -1);
  ticks[Math.min(place, ticks.length - 1)]?.focus();
}
sessionStorage.removeItem(PLACE);

// Only this part is renewed when an approval has been published, since its user may be deciding further changes.
const publishing = document.getElementById("publishing");
if (publishing.dataset.url) {
  try {
    await followJob(publishing.dataset.url, () => {});
    const renewed = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const outcome = renewed.getElementById("publishing");
    if (!outcome.children.length) outcome.append(document.getElementById("published").content);
    publishing.replaceChildren(...outcome.children);
  } catch {
    // The next page will tell.
  }
}
