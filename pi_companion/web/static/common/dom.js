// Views describe elements with h(), and patch() changes only what differs, so focus, typing and drags survive a push.
// Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** h("button.primary", { onclick }, "Roll"). Attributes may be left out. A falsy child only holds its place. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const attrs = rest[0]?.constructor === Object && !rest[0].tag ? { ...rest.shift() } : {};
  attrs.class = [...classes, attrs.class].filter(Boolean).join(" ") || null;
  return { tag, attrs, children: rest.flat(Infinity).map((child) => (child?.tag ? child : asText(child))) };
}

const asText = (child) => (child || child === 0 ? String(child) : "");

export function patch(parent, children) {
  children.forEach((wanted, index) => {
    const present = parent.childNodes[index];
    const node = canBeReused(present, wanted) ? present : create(parent, wanted);
    if (!present) parent.append(node);
    else if (node !== present) present.replaceWith(node);
    if (wanted.tag) update(node, wanted);
    else if (node.data !== wanted) node.data = wanted;
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function canBeReused(node, wanted) {
  return node && node.description?.tag === wanted.tag && node.description?.attrs.key === wanted.attrs?.key;
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  return tag === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
}

function update(element, wanted) {
  if (element.description === wanted) return;
  const before = element.description?.attrs ?? {};
  element.description = wanted;
  patch(element, wanted.children);
  for (const name of Object.keys({ ...before, ...wanted.attrs })) {
    const value = wanted.attrs[name] ?? null;
    if (name === "key" || value === (before[name] ?? null)) continue;
    // A handler that happened to return false would cancel its event.
    if (name.startsWith("on")) element[name] = value && ((event) => void value(event));
    else if (PROPERTIES.has(name)) element[name] = value;
    else if (name === "style") element.style.cssText = value;
    else if (value === null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

export const range = (count) => [...Array(count).keys()];
