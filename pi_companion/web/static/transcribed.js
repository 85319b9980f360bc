// Transcribed videos: #/videos lists them, #/videos/N shows one's first doubt, and #/videos/N/GAME/TURN any turn.

import { Board } from "./board.js";
import { h } from "./dom.js";
import { showError, get, page, post, redrawing } from "./link.js";
import { button, card, choice, field, form, line, tick } from "./widgets.js";
import { _ } from "./words.js";

const board = new Board();
let loaded = { key: null };

function load(path) {
  const key = [path, page.state.language, page.state.parts.transcribed.changes].join();
  if (key !== loaded.key) {
    const mine = (loaded = { key });
    get(path).then((answer) => Object.assign(mine, { answer }) && page.redraw(), showError);
  }
  return loaded.answer;
}

const inDoubt = (count) => (count ? _("In doubt: {count}", { count }) : _("Nothing is in doubt."));

function list() {
  const videos = load("transcripts")?.transcripts;
  const row = ({ number, video, doubts }) =>
    h("li", h("a", { href: `#/videos/${number}` }, h("strong", video), h("span.note", inDoubt(doubts))));
  const none = videos?.length === 0 && h("p", _("None yet. Make one with: pi-companion transcribe VIDEO"));
  return h("div.narrow", card(_("Transcribed videos"), none, h("ul.matches", videos?.map(row))));
}

function turnForm(place, settle) {
  const roll = loaded.roll ?? place.roll;
  const rolls = Object.keys(place.plays).map((each) => [each, each]);
  const onchange = redrawing((event) => (loaded.roll = event.target.value));
  return form(
    ({ play, illegal }) =>
      settle("turn", { turn: place.turn, dice: roll.split("-").map(Number), play, illegal: Boolean(illegal) }),
    field(_("What was rolled?"), choice({ onchange }, rolls, roll)),
    field(_("What was played?"), h("input", { name: "play", list: "plays", value: place.play, autocomplete: "off" })),
    h("datalist", { id: "plays" }, place.plays[roll].map((value) => h("option", { value }))),
    h("p.note", _("Pick a legal play, or write any other. Leave it empty for no move.")),
    tick(_("The play was illegal, and it stood."), { name: "illegal" }),
    h("button.primary", _("Settle this turn")),
  );
}

function resultForm(place, settle) {
  const endings = [["", _("The game is unfinished.")], ...place.endings.entries()];
  return form(
    ({ ending }) => settle("result", { ending: ending ? Number(ending) : null }),
    field(_("How did it end?"), choice({ name: "ending" }, endings, place.ending)),
    h("button.primary", _("Settle this game")),
  );
}

function show(number, gameWord, turnWord) {
  const place = load(`transcripts/${number}/${Number(gameWord) || 0}/${Number(turnWord) || 0}`);
  if (!place) return h("div.narrow", h("a.button", { href: "#/videos" }, _("Transcribed videos")));
  const link = ({ game, turn }) => `#/videos/${number}/${game}/${turn}`;
  const step = (label, by) =>
    button(label, () => location.replace(link({ game: place.game, turn: place.turn + by })), {
      disabled: place.turn + by < 1 || place.turn + by > place.last,
    });
  const settle = async (what, values) => {
    if (await post(`transcripts/${what}`, { transcript: number, game: place.game, ...values })) {
      location.replace(`#/videos/${number}`);
    }
  };
  const photo = (name) => h("img.photo", { src: `api/transcripts/${number}/pictures/${name}`, alt: _("What the camera saw") });
  const download = h("a.button", { href: `api/transcripts/${number}.mat`, download: true }, _("Download .mat"));
  if (!Number(gameWord) && !place.doubts.length) {
    const actions = h("div.actions", download, h("a.button", { href: link(place) }, _("Go through the turns")));
    return h("div.narrow", h("section.card", h("p.eyebrow", place.video), h("h1", inDoubt(0)), actions));
  }
  const { checkers, player, dice, arrows } = place;
  return h(
    "div.table",
    h("div.stage", board.render({ checkers, player, dice, arrows, label: place.text })),
    h(
      "div.side",
      h(
        "section.card",
        h("p.eyebrow", place.video),
        h("h1", place.title),
        h("div", { "aria-live": "polite" }, place.text && line("plain", place.text), place.marks?.map((mark) => line("doubt", mark))),
        place.cut_short && line("doubt", _("The video ends in this turn, so the play may not be final.")),
        (place.plays ? turnForm : resultForm)(place, settle),
        h("div.actions", step(_("Previous"), -1), step(_("Next"), 1)),
        h("div", place.pictures.length ? place.pictures.map(photo) : h("p.note", _("No picture was kept of this moment."))),
      ),
      card(
        inDoubt(place.doubts.length),
        h("ul.matches", place.doubts.map((doubt) => h("li", h("a", { href: link(doubt) }, doubt.title)))),
        download,
      ),
    ),
  );
}

const render = (_parts, [number, ...rest]) => (Number(number) ? show(Number(number), ...rest) : list());

export const views = [{ path: "videos", label: () => _("Videos"), icon: "M3 7h12v10H3zM15 11l6-3v8l-6-3", render }];
