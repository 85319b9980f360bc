// A board's link to a broker: choosing one, starting the club's next match, and calling the director.

import { h } from "../common/dom.js";
import { post } from "../common/link.js";
import { closing } from "../common/sheet.js";
import { button, field, form, line, subpage } from "../common/widgets.js";
import { _ } from "../common/words.js";

export const inSetUp = () => h("a.button", { href: "#/broker" }, _("Club and MQTT"));

export function onTable({ club_link: { offer } }) {
  if (!offer) return null;
  const [first, second] = offer.names;
  const label = _("Start {first} against {second}", { first, second });
  return button(label, () => post("club-match", { id: offer.id }), { class: "primary" });
}

export function afterVerdict({ club_link: { link, called } }) {
  const label = called ? _("Stop calling the director") : _("Call the director");
  const call = closing(() => post("call-director", { on: !called }));
  return link !== "none" && button(label, call);
}

function render({ club_link: { link, broker, keeps_breaking } }) {
  const lines = {
    none: ["plain", _("This board publishes nothing.")],
    connecting: ["warning", _("{host} does not answer yet. Play goes on, and results wait.", broker ?? {})],
    connected: ["good", _("Connected to {host} as {board}.", broker ?? {})],
    refused: ["bad", _("{host} refuses the user or the password.", broker ?? {})],
  };
  const shared = ["bad", _("The connection keeps breaking. Was another board given the line of {board}?", broker ?? {})];
  const placeholder = "mqtt://table-1:password@192.168.1.20:1884";
  const attrs = { name: "broker", placeholder, required: true, autocomplete: "off", autocapitalize: "none" };
  return subpage(
    "#/set-up",
    _("Club and MQTT"),
    h("div", { role: "status" }, line(...(keeps_breaking ? shared : lines[link]))),
    h("p.note", _("With a broker, this board publishes names, positions and finished matches, but never a picture.")),
    form(
      (values) => post("broker", values),
      field(_("The line that the director gave you"), h("input", { key: link === "connected", ...attrs })),
      h("button.primary", _("Connect")),
    ),
    broker && button(_("Disconnect"), () => post("broker", { broker: null })),
  );
}

export const views = [{ path: "broker", inTabs: false, label: () => _("Club and MQTT"), render }];
