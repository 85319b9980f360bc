// The gettext catalogue of the table's language, as the server sends it.

let entries = {};

export function setWords(language, catalogue) {
  document.documentElement.lang = language;
  entries = catalogue;
}

const filled = (text, values) => text.replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);

export const _ = (text, values = {}) => filled(entries[text] ?? text, values);

export const ngettext = (one, many, count, values = {}) =>
  filled((entries[one] ?? [one, many])[count === 1 ? 0 : 1], { count, ...values });
