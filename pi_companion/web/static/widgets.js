// Small parts that several views use.

import { h } from "./dom.js";

export const ICONS = {
  good: "M5 13l4.5 4.5L19 7",
  bad: "M6 6l12 12M18 6L6 18",
  doubt: "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1 .6-1.7 1.2-1.7 2.5M12 18.5v.1",
  plain: "M9 6l6 6-6 6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  turn: "M20 12a8 8 0 1 1-2.6-5.9M20 4v4.5h-4.5",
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
