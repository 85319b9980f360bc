// What the stream overlay adds to the scoreboard: the event, and the winning chances if its address ends in the key.

import { h } from "../common/dom.js";
import { ask, page, redrawing } from "../common/link.js";
import { _ } from "../common/words.js";

/** The chances that were last asked for. `answer` is null until they come, and false if the key was refused. */
let asked = { moment: null, answer: null };

function chances(moment, key) {
  if (moment !== asked.moment) {
    const mine = { moment, answer: asked.answer };
    asked = mine;
    ask("chances", { key }).then(redrawing((answer) => (mine.answer = answer)));
  }
  const { answer } = asked;
  if (!answer) return answer === false && h("p.note", page.error);
  const share = (side) => h("span", { class: `of-${side}`, style: `flex-grow: ${answer[side]}` }, `${answer[side]}%`);
  return h("div.chances", { role: "group", "aria-label": _("Chances to win this game") }, share("light"), share("dark"));
}

export const inOverlay = ({ overlay: { event, moment } }, key) => [
  event && h("p.eyebrow", event),
  key && moment && chances(moment, key),
];
