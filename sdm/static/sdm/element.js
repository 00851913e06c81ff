// Builds an element. Users' text only ever becomes a text node, a property or an attribute.

/** Keys that are properties of the element are set as such, and others as attributes. Empty children are left out. */
export function element(tag, settings = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(settings)) {
    if (name in made) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}
