// The camera, the next match, the language and the voice.
// Another part's module may export `inMatchForm(parts)`, which gives { fields, terms(values) }.

import { camera } from "./camera.js";
import { h } from "./dom.js";
import { connect, page, post } from "./link.js";
import { button, card, choice, field, form, tick } from "./widgets.js";
import { _ } from "./words.js";

const LENGTHS = [1, 3, 5, 7, 9, 11, 13, 15, 17, 21, 25];
const DEFAULT_NAMES = ["A", "B"];

function match(parts) {
  const { terms, unfinished } = parts.set_up;
  const extras = Object.values(page.modules).flatMap((module) => module.inMatchForm?.(parts) ?? []);
  const start = async (values) => {
    if (unfinished && !confirm(_("This leaves the match unfinished. You can resume it under History."))) return;
    const length = values.length === "" ? null : Number(values.length);
    const cube = length === terms.length ? terms.cube : null;
    const money = length === 0 && cube !== false;
    const agreed = {
      ...terms,
      length,
      cube,
      names: DEFAULT_NAMES.map((name) => values[name].trim() || name),
      manner: values.manner,
      own_dice: values.dice !== "electronic",
      hands_free: values.dice === "camera",
      clock: "clock" in values,
      jacoby: money && "jacoby" in values,
      beavers: money && "beavers" in values,
    };
    if (await post("match", Object.assign(agreed, ...extras.map((each) => each.terms(values)))))
      location.hash = "#/table";
  };
  const name = (seat, index) => {
    const value = terms.names[index] === seat ? "" : terms.names[index];
    return field(
      _("Player at seat {seat}", { seat }),
      h("input", { name: seat, value, placeholder: seat, maxlength: 40, autocomplete: "off" }),
    );
  };
  const lengths = [...new Set([...LENGTHS, terms.length || 1])].sort((one, other) => one - other);
  const kinds = [
    ["", _("Single game")],
    ...lengths.map((length) => [length, _("Match to {length}", { length })]),
    [0, _("Money session")],
  ];
  const manners = {
    friendly: _("Friendly: an illegal play may stand"),
    strict: _("Strict: it must be corrected"),
    silent: _("Silent: only keep the record"),
  };
  const dice = { electronic: _("Electronic"), own: _("Our own"), camera: _("Our own, with no buttons") };
  return card(
    _("New match"),
    form(
      start,
      h("div.pair", DEFAULT_NAMES.map(name)),
      h(
        "div.pair",
        field(_("Length"), choice({ name: "length" }, kinds, terms.length)),
        field(
          _("Dice"),
          choice({ name: "dice" }, dice, terms.hands_free ? "camera" : terms.own_dice ? "own" : "electronic"),
        ),
      ),
      field(_("Manner"), choice({ name: "manner" }, manners, terms.manner)),
      tick(_("Game clocks"), { name: "clock", checked: terms.clock }),
      h(
        "div.money",
        tick(_("Jacoby rule"), { name: "jacoby", checked: terms.jacoby }),
        tick(_("Beavers"), { name: "beavers", checked: terms.beavers }),
      ),
      h(
        "div",
        extras.map((each) => each.fields),
      ),
      h("button.primary", _("Start the match")),
    ),
  );
}

function voice({ languages, speech }) {
  const change = (key, read) => (event) => post("speech", { ...speech, [key]: read(event.target) });
  const details = {
    brief: _("Brief: rolls and faults"),
    normal: _("Normal: every play"),
    full: _("Full: the whole board with the score"),
  };
  const language = (event) => post("language", { language: event.target.value });
  return card(
    _("Language and voice"),
    field(_("Language"), choice({ onchange: language }, languages, page.state.language)),
    speech
      ? [
          field(
            _("Volume"),
            h("input", {
              type: "range",
              min: 0,
              max: 100,
              step: 10,
              value: speech.volume,
              onchange: change("volume", (input) => Number(input.value)),
            }),
          ),
          field(_("Detail"), choice({ onchange: change("detail", (input) => input.value) }, details, speech.detail)),
          tick(_("Name points by sight, not by number"), {
            checked: speech.by_sight,
            onchange: change("by_sight", (input) => input.checked),
          }),
        ]
      : h("p.note", _("For a voice, install espeak-ng on the referee's computer.")),
  );
}

function phones() {
  const unpair = async () => confirm(_("Unpair all other phones?")) && (await post("unpair")) && connect();
  return card(
    _("Phones"),
    h("p", _("Paired phones can control the game and see the camera.")),
    button(_("Unpair the others"), unpair),
  );
}

function render(parts) {
  return h(
    "div.columns",
    h("div", camera(parts.set_up)),
    h("div", match(parts), voice(parts.set_up), page.state.onNetwork && phones()),
  );
}

export const views = [
  {
    path: "set-up",
    label: () => _("Set-up"),
    icon: "M3 8h4l2-3h6l2 3h4v11H3zM12 16.5a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7",
    render,
  },
];
