// What tells one transcript from another, and the fields of its heading.

import { h, range } from "../common/dom.js";
import { page, post } from "../common/link.js";
import { choice, field } from "../common/widgets.js";
import { _ } from "../common/words.js";

const LONGEST_OFFERED = 25;

export const title = ({ names, score }) => `${names[0]} ${score[0]} – ${score[1]} ${names[1]}`;

export function subtitle({ number, made, kind, duration }) {
  const date = made && new Date(made).toLocaleString(page.state.language, { dateStyle: "medium", timeStyle: "short" });
  return [`#${number}`, kind, duration, date].filter(Boolean).join(" · ");
}

export const inDoubt = (count) => (count ? _("In doubt: {count}", { count }) : _("Nothing is in doubt."));

export function headingFields(labels, names, length) {
  const lengths = [...new Set([...range(LONGEST_OFFERED + 1), length])];
  const worded = (points) => (points ? _("Match to {length}", { length: points }) : _("Money session"));
  const name = (index) =>
    field(labels[index], h("input", { name: `name${index}`, value: names[index], required: true, maxlength: 40 }));
  return [
    h("div.pair", name(0), name(1)),
    field(
      _("What was played for?"),
      choice(
        { name: "length" },
        lengths.map((points) => [points, worded(points)]),
        length,
      ),
    ),
  ];
}

/** The values of `headingFields`, as the server takes them. */
export const heading = ({ name0, name1, length }) => ({ names: [name0, name1], length: Number(length) });

export async function deleteTranscript(transcript) {
  const question = _("Delete this transcript, with its corrections and any uploaded video?");
  if (confirm(question) && (await post("transcripts/delete", { transcript }))) location.replace("#/videos");
}
