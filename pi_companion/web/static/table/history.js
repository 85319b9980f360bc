// Stored matches: #/history lists them, and #/history/MATCH/GAME/STEP shows one board of one.
// Another part's module may export `atMatch(number)`, which gives more buttons for a stored match.

import { Board } from "../board/board.js";
import { h } from "../common/dom.js";
import { fromModules, loader, page, post } from "../common/link.js";
import { mayLeaveMatch } from "./match_form.js";
import { prefers } from "../common/preferences.js";
import { button, card, choice, field, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

const board = new Board();
const loadAnswer = loader();
const load = (path) => loadAnswer(path, page.state.parts.table?.step, page.state.parts.set_up?.names);

const title = ({ names, score }) => `${names[0]} ${score[0]} – ${score[1]} ${names[1]}`;

function subtitle({ began, kind, unfinished, inPlay }) {
  const date = new Date(began).toLocaleString(page.state.language, { dateStyle: "medium", timeStyle: "short" });
  return [date, kind, inPlay ? _("in play") : unfinished && _("unfinished")].filter(Boolean).join(" · ");
}

const damage = (match) => match.damaged && line("warning", _("Match {number} is damaged.", match));

async function resume(number) {
  if (mayLeaveMatch(page.state.parts.set_up) && (await post("resume", { number }))) location.hash = "#/table";
}

function list(before) {
  const answer = load(before ? `matches/before/${Number(before)}` : "matches");
  const row = (match) =>
    h(
      "li",
      h("a", { href: `#/history/${match.number}` }, h("strong", title(match)), h("span.note", subtitle(match))),
      damage(match),
    );
  return h(
    "div.narrow",
    card(
      _("Matches"),
      answer && !answer.matches.length && h("p", _("No match is stored yet.")),
      h("ul.matches", answer?.matches.map(row)),
      answer?.more && h("a.button", { href: `#/history/before/${answer.matches.at(-1).number}` }, _("Older")),
    ),
  );
}

/** Electronic dice are fixed before a game by a seal, and their seed is shown after it, so anyone can check them. */
function seals(sealed) {
  const rows = ({ hash, seed }) => [
    h("p.note", _("Sealed before the game as")),
    h("code", hash),
    h(
      "p.note",
      seed ? _("The seed, which gives that seal and every throw") : _("The seed is shown when the game is over."),
    ),
    seed && h("code", seed),
  ];
  return (
    sealed.length > 0 && card(null, h("details", h("summary", _("Check that the dice were fair")), sealed.map(rows)))
  );
}

const within = (word, count) => Math.min(Math.max(Number(word) || 0, 0), count - 1);

function replay(number, gameWord, stepWord) {
  const match = load(`matches/${number}`);
  if (!match?.games.length) return h("div.narrow", h("a.button", { href: "#/history" }, _("Matches")));
  const game = within(gameWord - 1, match.games.length);
  const steps = match.games[game];
  const index = within(stepWord, steps.length);
  const step = steps[index];
  const go = (to, toGame = game) => location.replace(`#/history/${number}/${toGame + 1}/${within(to, steps.length)}`);
  const stepper = (sign, label, to) => button(sign, () => go(to), { "aria-label": label });
  const games = match.games.map((_steps, each) => [each, _("Game {number}", { number: each + 1 })]);
  const words = (each) => (prefers("numbers") && each.notation) || each.text;
  const disputed = (each) => each.pictures?.length > 0 || each.marks?.length > 0;
  const row = (each, at) =>
    h(
      "li",
      button(
        [each.dice && h("b", [...each.dice].sort().reverse().join("-")), words(each), disputed(each) && h("mark", "!")],
        () => go(at),
        { "aria-current": at === index && "step" },
      ),
    );
  return h(
    "div.table.replay",
    h(
      "div.stage",
      board.render({ ...step, label: step.text }),
      h(
        "div.stepper",
        stepper("‹", _("Previous"), index - 1),
        h("input", {
          type: "range",
          min: 0,
          max: steps.length - 1,
          value: index,
          "aria-label": _("Turn"),
          oninput: (event) => go(event.target.value),
        }),
        stepper("›", _("Next"), index + 1),
      ),
    ),
    h(
      "div.side",
      h(
        "section.card",
        h("p.eyebrow", subtitle(match)),
        h("h1", title(match)),
        damage(match),
        h(
          "div",
          { "aria-live": "polite" },
          line("plain", step.text),
          step.marks?.map((mark) => line("warning", mark)),
        ),
        step.pictures?.length > 0 && h("p.note", _("This turn was disputed. These are the camera's pictures of it:")),
        h(
          "div.disputed",
          step.pictures?.map((picture) =>
            h("img.photo", { src: `api/pictures/${picture}.jpg`, alt: _("What the camera saw") }),
          ),
        ),
        h(
          "div.actions",
          match.inPlay && h("a.button", { href: "#/table" }, _("Back to the game")),
          match.canGoOn && button(_("Resume this match"), () => resume(number)),
          h("a.button", { href: `api/matches/${number}.mat`, download: true }, _("Download .mat")),
          fromModules("atMatch", number),
        ),
      ),
      card(
        null,
        field(_("Game"), choice({ onchange: (event) => go(0, Number(event.target.value)) }, games, game)),
        h("ol.turns", steps.map(row)),
      ),
      seals(match.seals.filter((each) => each.game === game + 1 || (match.inPlay && !each.game && !each.seed))),
    ),
  );
}

function render(_parts, [first, ...rest]) {
  return Number(first) ? replay(Number(first), ...rest) : list(first === "before" && rest[0]);
}

export const views = [
  { path: "history", label: () => _("History"), icon: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3.5 2", render },
];
