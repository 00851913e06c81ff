// Words for scripts, in the page's language. `python -m sdm.translations` makes words/LANGUAGE.js, which sets sdmWords.
"use strict";

function localNumber(number, options) {
  return number.toLocaleString(document.documentElement.lang, options);
}

/** Each {name} in the text is replaced by that value. */
function _(text, values = {}, translated = window.sdmWords?.[text] ?? text) {
  return translated.replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

/** {count} is the number. The admin's own scripts take the name ngettext. */
function counted(one, several, count, values = {}) {
  const forms = window.sdmWords?.[one] ?? [one, several];
  const isOne = new Intl.PluralRules(document.documentElement.lang).select(count) === "one";
  return _(one, { count: localNumber(count), ...values }, forms[isOne ? 0 : 1]);
}

// The words that stylesheets show.
document.documentElement.style.setProperty("--word-empty", JSON.stringify(_("empty")));
document.documentElement.style.setProperty("--word-fix", JSON.stringify(_("Fix")));
