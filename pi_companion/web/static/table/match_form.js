// The forms for a new match and for the players' names.
// Another part's module may export `inMatchForm(parts)`, which gives { fields, terms(values) }.

import { h } from "../common/dom.js";
import { fromModules, post } from "../common/link.js";
import { choice, field, footer, form, tick } from "../common/widgets.js";
import { _ } from "../common/words.js";

const LENGTHS = [1, 3, 5, 7, 9, 11, 13, 15, 17, 21, 25];
/** What the referee calls players who gave no name. The page calls them by their colours. */
const UNNAMED = ["A", "B"];

export const mayLeaveMatch = ({ unfinished }) =>
  !unfinished || confirm(_("This leaves the match unfinished. You can resume it under History."));

const givenNames = (values) => UNNAMED.map((unnamed, seat) => values[`name${seat}`]?.trim() || unnamed);

function nameField(label, names, seat) {
  const value = names[seat] === UNNAMED[seat] ? "" : names[seat];
  return field(
    label,
    h("input", { name: `name${seat}`, value, placeholder: _("Name"), maxlength: 40, autocomplete: "off" }),
  );
}

/** In a game, each field is labelled with its player's colour. */
export function namesForm({ set_up, scoreboard }, afterSaving) {
  const save = async (values) => {
    if (await post("names", { names: givenNames(values) })) afterSaving();
  };
  const lightSeat = scoreboard.sides.light.seat === "a" ? 0 : 1;
  const seatField = (label, seat) => !(set_up.againstPi && seat === 1) && nameField(label, set_up.names, seat);
  return form(
    save,
    h("div.pair", seatField(_("Light checkers"), lightSeat), seatField(_("Dark checkers"), 1 - lightSeat)),
    h("p.note", _("The match goes on, with its score.")),
    h("button.primary", _("Save")),
  );
}

function agreedTerms(terms, values) {
  const length = values.length === "" ? null : Number(values.length);
  const cube = length === terms.length ? terms.cube : null;
  const isMoney = length === 0 && cube !== false;
  return {
    ...terms,
    length,
    cube,
    names: givenNames(values),
    variant: values.variant,
    manner: values.manner,
    own_dice: values.dice !== "electronic",
    hands_free: values.dice === "camera",
    clock: "clock" in values,
    jacoby: isMoney && "jacoby" in values,
    beavers: isMoney && "beavers" in values,
  };
}

function lengthField(terms) {
  const lengths = [...new Set([...LENGTHS, terms.length || 1])].sort((one, other) => one - other);
  const matches = lengths.map((length) => [length, _("Match to {length}", { length })]);
  const kinds = [["", _("Single game")], ...matches, [0, _("Money session")]];
  return field(_("Length"), choice({ name: "length" }, kinds, terms.length));
}

function diceField(terms) {
  const kinds = {
    electronic: _("The referee rolls for us"),
    own: _("We throw our own, and tap them in"),
    camera: _("We throw our own, and tap nothing"),
  };
  const own = terms.hands_free ? "camera" : "own";
  return field(_("Dice"), choice({ name: "dice" }, kinds, terms.own_dice ? own : "electronic"));
}

function mannerField(terms) {
  const manners = {
    friendly: _("Say so, but it may stand if both agree"),
    strict: _("Say so, and it must be put right"),
    silent: _("Say nothing, only note it down"),
  };
  return field(_("After an illegal play"), choice({ name: "manner" }, manners, terms.manner));
}

export function matchForm(parts) {
  const { terms, variants } = parts.set_up;
  const extras = fromModules("inMatchForm", parts);
  const start = async (values) => {
    const agreed = Object.assign(agreedTerms(terms, values), ...extras.map((each) => each.terms(values)));
    if (mayLeaveMatch(parts.set_up) && (await post("match", agreed))) location.hash = "#/table";
  };
  return form(
    start,
    h("div.pair", nameField(_("First player"), terms.names, 0), nameField(_("Second player"), terms.names, 1)),
    h("div.pair", lengthField(terms), field(_("Game"), choice({ name: "variant" }, variants, terms.variant))),
    diceField(terms),
    mannerField(terms),
    h(
      "details",
      { open: Boolean(terms.pi) },
      h("summary", _("Clocks, coaching and more")),
      tick(_("Game clocks"), { name: "clock", checked: terms.clock }),
      h(
        "div.money",
        tick(_("Jacoby rule"), { name: "jacoby", checked: terms.jacoby }),
        tick(_("Beavers"), { name: "beavers", checked: terms.beavers }),
      ),
      extras.map((each) => each.fields),
    ),
    footer(h("button.primary", _("Start the match"))),
  );
}
