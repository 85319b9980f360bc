// #/set-up lists short pages, each of which fits a phone: the next match, the names, the camera, and the language.
// Another part's module may export `inSetUp(parts)`, which gives a link for that list.

import { camera } from "./camera.js";
import { h } from "../common/dom.js";
import { connect, fromModules, loader, page, post } from "../common/link.js";
import { matchForm, namesForm } from "./match_form.js";
import { voiceSettings } from "./voice.js";
import { button, choice, field, linkList, subpage } from "../common/widgets.js";
import { _ } from "../common/words.js";

function languageAndVoice({ set_up, voice }) {
  const choose = (event) => post("language", { language: event.target.value });
  return [
    field(_("Language"), choice({ onchange: choose }, set_up.languages, page.state.language)),
    voiceSettings(voice),
  ];
}

const loadLinks = loader();
let renewals = 0;

function phones() {
  const unpair = async () => {
    if (!confirm(_("Unpair all other phones?")) || !(await post("unpair"))) return;
    renewals++;
    connect();
  };
  const link = loadLinks("links", renewals)?.page;
  return [
    h("p", _("Whoever scans this can control the game and see the camera.")),
    link && h("div.device", h("img.code", { src: link.code, alt: _("The code that pairs a phone") })),
    button(_("Unpair the others"), unpair),
  ];
}

function pages() {
  return [
    { path: "match", title: _("New match"), content: matchForm },
    { path: "names", title: _("Names"), content: (parts) => namesForm(parts, () => (location.hash = "#/table")) },
    { path: "camera", title: _("Aim the camera"), content: (parts) => camera(parts.set_up) },
    { path: "voice", title: _("Language and voice"), content: languageAndVoice },
    page.state.onNetwork && { path: "phones", title: _("Phones"), content: phones },
  ].filter(Boolean);
}

function render(parts, [path]) {
  const chosen = pages().find((each) => each.path === path);
  if (chosen) return subpage("#/set-up", chosen.title, chosen.content(parts));
  const links = pages().map((each) => h("a.button", { href: `#/set-up/${each.path}` }, each.title));
  return linkList(_("Set-up"), links, fromModules("inSetUp", parts));
}

export const views = [
  {
    path: "set-up",
    label: () => _("Set-up"),
    icon: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
    render,
  },
];
