// “This was wrong”: saves a report, asks what the board really showed, and shows all that the file holds.

import { devicePage, styled } from "./widgets.js";
import { h } from "../common/dom.js";
import { ask, loader, page, post, redrawing } from "../common/link.js";
import { closing } from "../common/sheet.js";
import { button, footer, line } from "../common/widgets.js";
import { _, ngettext } from "../common/words.js";

const VIEW = "#/report";
const MOST = 15;
const CROSSED = "M4 4h16v12H10l-4 4v-4H4zM9.5 7.5l5 5m0-5l-5 5";

const load = loader();
let saving = false;
let labels = 0;
/** { number, counts, chosen } while counts are being corrected. `chosen` is a row's name and a column. */
let draft = null;

styled();

async function save() {
  saving = true;
  draft = null;
  location.hash = VIEW;
  const number = await ask("report");
  saving = false;
  labels++;
  location.replace(number ? `${VIEW}/${number}` : "#/table");
  page.redraw();
}

function counter([row, column], label) {
  const count = draft.counts[row][column];
  const side = row === "bar" ? ["light", "dark"][column] : count > 0 ? "light" : count < 0 ? "dark" : "empty";
  const isChosen = String(draft.chosen) === String([row, column]);
  const attrs = { class: `tally ${side}`, "aria-pressed": String(isChosen), "aria-label": label };
  return button(
    String(Math.abs(count)),
    redrawing(() => (draft.chosen = [row, column])),
    attrs,
  );
}

/** Adding one colour to a point of the other starts that point again. */
function change(kind) {
  const [row, column] = draft.chosen;
  const counts = draft.counts[row];
  const fewer = counts[column] - Math.sign(counts[column]);
  if (kind === "fewer") counts[column] = fewer;
  else if (row === "bar") counts[kind === "light" ? 0 : 1] = Math.min(MOST, counts[kind === "light" ? 0 : 1] + 1);
  else if (kind === "light") counts[column] = Math.min(MOST, Math.max(0, counts[column]) + 1);
  else counts[column] = Math.max(-MOST, Math.min(0, counts[column]) - 1);
}

function labelling(number, report) {
  const empty = { top: Array(12).fill(0), bottom: Array(12).fill(0), bar: [0, 0] };
  if (draft?.number !== number) draft = { number, counts: structuredClone(report.counts ?? empty), chosen: null };
  const row = (name) =>
    h(
      "div.counts",
      draft.counts[name].map((_count, column) => counter([name, column])),
    );
  const step = (label, kind) => button(label, redrawing(() => change(kind)), { disabled: !draft.chosen });
  const done = async (isRight) => {
    if (isRight && !(await post("report/label", { number, counts: draft.counts }))) return;
    labels++;
    location.replace(`${VIEW}/${number}/file`);
  };
  return [
    h("p", _("Saved. Do these numbers match the picture? Tap any that is wrong.")),
    h("div.labelled", row("top"), h("img", { src: `api/report/${number}/flat?${report.made}`, alt: "" }), row("bottom")),
    h(
      "div.row.steps",
      h("span", _("Bar")),
      counter(["bar", 0], _("Light on the bar")),
      counter(["bar", 1], _("Dark on the bar")),
      step(_("+ light"), "light"),
      step(_("+ dark"), "dark"),
      step("−", "fewer"),
    ),
    footer(
      button(_("Skip"), () => done(false)),
      button(_("They match"), () => done(true), { class: "primary" }),
    ),
  ];
}

function contents(number, { said, pictures, corners, reproduced, is_labelled, software, made }) {
  const remove = async () => (await post("report/delete", { number })) && location.replace(VIEW);
  const count = ngettext("{count} picture", "{count} pictures", pictures.length);
  const versions = Object.entries(software).map((each) => each.join(" "));
  return [
    line("good", _("The report is on the referee, and has been sent nowhere.")),
    h(
      "div.row",
      h("a.button.primary", { href: "#/table" }, _("To the table")),
      h("a.button", { href: `api/report/${number}/file`, download: "" }, _("Download")),
      button(_("Delete"), remove),
    ),
    h("h2", _("It holds")),
    h(
      "ul",
      said && h("li", _("What the referee said: {sentence}", { sentence: said })),
      h("li", corners ? _("{pictures} of the board alone.", { pictures: count }) : _("{pictures} of the whole view, because no board was found.", { pictures: count })),
      h("li", _("The match so far, with the players' names.")),
      is_labelled && h("li", _("Your numbers of the checkers.")),
      h("li", _("The time, and the versions of the software.")),
    ),
    reproduced === false && line("warning", _("Played again, it comes to another verdict. It is still worth sharing.")),
    h(
      "div.pictures",
      pictures.map((name) => h("img", { src: `api/report/${number}/picture/${name}?${made}`, loading: "lazy", alt: "" })),
    ),
    h("p.note", [made, ...versions].join(", ")),
  ];
}

function render({ fault_report: { saved } }, [path, step]) {
  const number = Number(path);
  if (saving) return devicePage(_("This was wrong"), "#/table", line("plain", _("Saving the last turns…")));
  if (!saved.includes(number)) {
    const link = (each) => h("a.button", { href: `${VIEW}/${each}/file` }, _("Report {number}", { number: each }));
    const none = _("There are none. If the referee errs, tap “This was wrong” on the Table.");
    return devicePage(_("Saved reports"), "#/device", saved.length ? h("div.links", saved.toReversed().map(link)) : none);
  }
  const report = load(`report/${number}`, labels);
  const asksForCounts = report?.corners && step !== "file";
  const content = report && (asksForCounts ? labelling(number, report) : contents(number, report));
  return devicePage(_("Report {number}", { number }), "#/table", h("div.stack", { key: Boolean(asksForCounts) }, content));
}

/** Whenever the referee objects or has been corrected, a report is one tap away. Otherwise it is under Options. */
export function atTable({ table, fault_report }) {
  const isDisputed = table.illegal || table.candidates || table.undone || table.fixes.length;
  const isHeldUp = table.boardLost || table.phase === "obstructed";
  const tool = { label: _("This was wrong"), icon: CROSSED, onclick: save };
  return { tools: [fault_report.isOffered && (isDisputed || isHeldUp) && tool] };
}

export const afterVerdict = ({ fault_report }) => fault_report.isOffered && button(_("This was wrong"), closing(save));

export const views = [{ path: "report", inTabs: false, label: () => _("Saved reports"), render }];
