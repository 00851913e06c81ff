// Finds the options that hold every typed word, the likeliest first.

export const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss").trim();

/** `options` have a `code`, the `name` that a person would type, and the `text` to search, the last two made plain. */
export function matching(options, typed) {
  const wanted = plain(typed);
  const words = wanted.split(/\s+/);
  const ranks = [[], [], [], [], []];
  for (const option of options) {
    if (!words.every((word) => option.text.includes(word))) continue;
    const isSame = option.name === wanted || plain(option.code) === wanted;
    const inName = words.map((word) => option.name.includes(word));
    ranks[[isSame, option.name.startsWith(wanted), inName.every(Boolean), inName.at(-1), true].indexOf(true)].push(option);
  }
  return ranks.flat();
}
