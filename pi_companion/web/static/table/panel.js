// The panel's lights and buttons, as they are on the table.

import { h } from "../common/dom.js";
import { post } from "../common/link.js";
import { button } from "../common/widgets.js";
import { _ } from "../common/words.js";

const HOLD_MS = 900;

let hold = null;

function light(name, rhythm, player) {
  const labels = {
    turn_a: player("a"),
    turn_b: player("b"),
    green: _("Legal"),
    amber: _("Unsure"),
    red: _("Illegal"),
    cube: _("Cube"),
  };
  const state = { unlit: _("off"), steady: _("lit") }[rhythm ?? "unlit"] ?? _("blinking");
  const attrs = { class: `${name} ${rhythm ?? "unlit"}`, role: "img", "aria-label": `${labels[name]}: ${state}` };
  return h("div.lamp", attrs, h("span.bulb"), h("span", labels[name]));
}

/** A tap is a click, so that it works however the button is pressed. A hold is timed, and swallows its click. */
function key(seat, kind, name) {
  const press = (how) => post("button", { seat, gesture: `${kind} ${how}` });
  const down = () => {
    const mine = { fired: false };
    hold = mine;
    mine.timer = setTimeout(() => {
      mine.fired = true;
      press("hold");
    }, HOLD_MS);
  };
  const up = () => clearTimeout(hold?.timer);
  const tap = () => {
    if (!hold?.fired) press("tap");
    hold = null;
  };
  const label = kind === "main" ? _("Big") : _("Small");
  return button(label, tap, {
    class: `key ${kind}-key`,
    "aria-label": `${name}: ${label}`,
    onpointerdown: down,
    onpointerup: up,
    onpointerleave: up,
    onkeydown: (event) => event.key === " " && !event.repeat && down(),
    onkeyup: up,
    onblur: up,
    oncontextmenu: (event) => event.preventDefault(),
  });
}

export function panel({ table, scoreboard }) {
  const player = (seat) => Object.values(scoreboard.sides).find((side) => side.seat === seat).name;
  const keys = (seat, ...kinds) =>
    h(
      "div.seat",
      h(
        "div",
        kinds.map((kind) => key(seat, kind, player(seat))),
      ),
      h("span", player(seat)),
    );
  const menu = button(_("Menu"), () => post("button", { seat: "a", gesture: "side hold, both" }), {
    class: "key menu",
  });
  return [
    h("p", table.lines[0]?.text ?? scoreboard.headline),
    h(
      "div.panel",
      h(
        "div.lamps",
        Object.entries(table.lights).map(([name, rhythm]) => light(name, rhythm, player)),
      ),
      h("div.keys", keys("a", "main", "side"), menu, keys("b", "side", "main")),
    ),
    h(
      "p.note",
      _("These work like the referee's own buttons, which you need not have. Tap one, or hold it for a second."),
    ),
  ];
}
