// The director's views of a club night: the boards, the matches and the draw.

import {
  against,
  boardCard,
  byRound,
  helpWanted,
  linkTrouble,
  pairing,
  standingsTable,
  title,
  variants,
  whereabouts,
} from "./club.js";
import { h } from "../common/dom.js";
import { post, redrawing } from "../common/link.js";
import { button, card, choice, field, form } from "../common/widgets.js";
import { _ } from "../common/words.js";

/** The key of the fixture whose controls are open. */
let opened = null;

const toDraw = () => card(null, h("a.button", { href: "#/draw" }, _("Draw a tournament")));

function calls(boards) {
  const call = (board) => h("p.club-call", `${board.name}: ${helpWanted(board)}`);
  return h("div.club-calls", { role: "status" }, boards.filter(helpWanted).map(call));
}

function boardsView({ club: { link, boards, tournament } }) {
  return h(
    "div.club-page",
    calls(boards),
    tournament ? h("header", title(tournament)) : toDraw(),
    linkTrouble(link) || (!boards.length && h("p.note", _("No board has joined yet."))),
    h("div.club-boards", boards.map(boardCard)),
  );
}

function controls(fixture, length) {
  const { key, names, placed, board, winner, score } = fixture;
  const value = score ? Math.min(...score) : "";
  const send = async (path, fields) => (await post(path, { fixture: key, ...fields })) && close();
  const close = redrawing(() => (opened = null));
  const save = ({ winner, points }) =>
    send("club/result", { winner: Number(winner), losers_points: points === "" ? null : Number(points) });
  const warning = winner === null ? _("Take this match from its board?") : _("Clear this result and its match file?");
  const reopen = (without_device) => () =>
    ((winner === null && !board) || confirm(warning)) && send("club/reopen", { without_device });
  const again = winner === null ? _("Send to a free board") : _("Clear the result");
  return form(
    save,
    field(_("Winner"), choice({ name: "winner", required: true }, [["", ""], ...names.entries()], winner)),
    field(_("The loser's points"), h("input", { name: "points", value, type: "number", min: 0, max: length - 1 })),
    h("button.primary", _("Save the result")),
    placed && button(again, reopen(false)),
    winner === null && (board || !placed) && button(_("Play on a board with no device"), reopen(true)),
  );
}

function fixtureRow(fixture, length) {
  const { key, names } = fixture;
  const onclick = redrawing(() => (opened = opened === key ? null : key));
  const attrs = { onclick, disabled: !names.every(Boolean), "aria-expanded": String(opened === key) };
  return h(
    "li",
    { key },
    h("button.club-fixture", attrs, pairing(fixture), h("small", whereabouts(fixture))),
    opened === key && h("div", { role: "group", "aria-label": against(names) }, controls(fixture, length)),
  );
}

function matchesView({ club: { boards, tournament } }) {
  if (!tournament) return h("div.club-page", toDraw());
  const { fixtures, length } = tournament;
  const row = (fixture) => fixtureRow(fixture, length);
  const round = (heading, ofRound) => card(heading, h("ul.club-fixtures", ofRound.map(row)));
  return h(
    "div.club-page.narrow",
    calls(boards),
    h("header", title(tournament), h("p.note", _("Tap a match to type its result or to move it."))),
    byRound(fixtures, round),
    card(_("Standings"), standingsTable(tournament)),
    h("a.button", { href: "api/club/matches.zip", download: true }, _("Download all match files")),
  );
}

function drawView({ club: { tournament } }) {
  const draw = async ({ names, format, length, variant, event, site }) => {
    const unfinished = tournament?.fixtures.some((fixture) => fixture.winner === null);
    if (unfinished && !confirm(_("This ends the tournament in play. Its results are kept for the download."))) return;
    const occasion = { event: event.trim(), site: site.trim() };
    if (await post("club/draw", { names, format, length: Number(length), variant, occasion })) location.hash = "#/matches";
  };
  const formats = { knockout: _("Knockout"), "round robin": _("Round robin") };
  const text = (name) => h("input", { name, maxlength: 80, value: tournament?.occasion[name] ?? "" });
  const points = h("input", { name: "length", type: "number", min: 1, max: 999, value: 5, required: true });
  return h(
    "div.club-page.narrow",
    card(
      _("Draw a tournament"),
      form(
        draw,
        field(_("Players, one a line"), h("textarea", { name: "names", rows: 7, required: true })),
        field(_("Format"), choice({ name: "format" }, formats, "knockout")),
        field(_("Points to win a match"), points),
        field(_("Game"), choice({ name: "variant" }, variants(), "backgammon")),
        field(_("Event"), text("event")),
        field(_("Site"), text("site")),
        h("button.primary", _("Make the draw")),
      ),
    ),
  );
}

export const views = [
  { path: "boards", label: () => _("Boards"), icon: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z", render: boardsView },
  { path: "matches", label: () => _("Matches"), icon: "M3 6h6v12H3M9 12h6M15 7v10M15 12h6", render: matchesView },
  { path: "draw", label: () => _("New draw"), icon: "M12 5v14M5 12h14", render: drawView },
];
