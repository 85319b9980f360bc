// Small parts that several views use.

import { h } from "./dom.js";
import { _ } from "./words.js";

export const ICONS = {
  good: "M5 13l4.5 4.5L19 7",
  bad: "M6 6l12 12M18 6L6 18",
  warning: "M12 5v9M12 18.5v.1",
  plain: "M9 6l6 6-6 6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  back: "M15 6l-6 6 6 6",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  players: "M9 11a3 3 0 1 0 0-6 3 3 0 0 0 0 6M3 20a6 6 0 0 1 12 0M16 5.2a3 3 0 0 1 0 5.6M18 15a6 6 0 0 1 3 5",
  more: "M5 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2M12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2M19 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  menu: "M4 7h16M4 12h16M4 17h16",
};

/** `path` is drawn with a round pen, in a square of 24. */
export const icon = (path) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: path }));

export const button = (label, onclick, attrs = {}) => h("button", { type: "button", onclick, ...attrs }, label);

export const card = (title, ...content) => h("section.card", title && h("h2", title), content);

export const field = (label, control) => h("label.field", h("span", label), control);

export const tick = (label, attrs) => h("label.tick", h("input", { type: "checkbox", ...attrs }), label);

/** `options` maps each value to its label. */
export function choice(attrs, options, chosen) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  const option = ([value, label]) => h("option", { value, selected: String(value) === String(chosen ?? "") }, label);
  return h("select", attrs, pairs.map(option));
}

/** Radio buttons for `options`, which are pairs of a value and its label. The first is chosen. */
export function radios(legend, name, options, kind) {
  const radio = ([value, label], index) =>
    h("label.radio", { key: value }, h("input", { type: "radio", name, value, checked: index === 0 }), label);
  return h("fieldset.radios", { class: kind }, h("legend", legend), options.map(radio));
}

/** A page's last buttons, which stay in view however long the page is. */
export const footer = (...buttons) => h("div.footer", buttons);

/** A list of links to short pages. */
export const linkList = (title, ...links) => h("div.narrow", card(title, h("div.links", links)));

/** One of those short pages, with a way back to its list. */
export function subpage(back, title, ...content) {
  const backLink = h("a", { href: back, "aria-label": _("Back") }, icon(ICONS.back));
  return h("div.narrow", { key: title }, h("section.card.subpage", h("header", backLink, h("h1", title)), content));
}

/** A form whose `submit` gets the values of its named controls. */
export function form(submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { onsubmit }, content);
}

/** A sentence with a sign that tells its tone without colour. */
export const line = (tone, text) => h("p.line", { class: tone }, icon(ICONS[tone] ?? ICONS.plain), h("span", text));
