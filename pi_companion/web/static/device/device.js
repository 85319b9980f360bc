// The device itself: its camera, sound card, buttons and pins, the checks, and the printed card.

import { devicePage, styled } from "./widgets.js";
import { h } from "../common/dom.js";
import { loader, page, post, redrawing } from "../common/link.js";
import { button, choice, field, form, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

const VIEW = "#/device";

const loadChoices = loader();
/** How many changes have been saved. Each starts the referee again, and the choices are then loaded anew. */
let saves = 0;
let wantsAddress = false;

styled();

async function save(changes, next = VIEW) {
  if (!(await post("device", changes))) return;
  saves++;
  wantsAddress = false;
  location.hash = next;
  page.redraw();
}

const cameraNames = () => ({
  phone: _("A phone"),
  browser: _("This computer's, through the browser"),
  pi: _("The Pi's camera module"),
  usb: _("A USB webcam"),
  address: _("A network camera"),
  none: _("None: we enter the plays"),
});

function cameras({ camera }) {
  if (wantsAddress) {
    const input = { name: "camera", required: true, inputmode: "url", autocomplete: "off", autocapitalize: "off" };
    return form(
      (values) => save({ camera: values.camera.trim() }, "#/table"),
      field(_("Its MJPEG or RTSP address"), h("input", { ...input, spellcheck: "false", placeholder: "rtsp://…" })),
      h("p.note", _("A password in it is stored on the referee, and is never shown again.")),
      h("div.row", h("button.primary", _("Use it")), button(_("Cancel"), redrawing(() => (wantsAddress = false)))),
    );
  }
  const choose = (kind) => {
    if (kind === "address") return redrawing(() => (wantsAddress = true))();
    save({ camera: kind }, ["phone", "browser"].includes(kind) ? `${VIEW}/connecting` : "#/table");
  };
  const isHere = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const kinds = Object.entries(cameraNames()).filter(([kind]) => kind !== "browser" || isHere);
  return h(
    "div.list",
    kinds.map(([kind, name]) => button(name, () => choose(kind), { "aria-pressed": String(kind === camera) })),
  );
}

function wires({ buttons, pins, header }) {
  const numbers = Object.entries(header).map(([gpio, pin]) => [gpio, _("GPIO{gpio}, pin {pin}", { gpio, pin })]);
  const submit = ({ buttons, ...chosen }) =>
    save({
      buttons: Number(buttons),
      pins: Object.fromEntries(Object.entries(chosen).map(([name, pin]) => [name, Number(pin)])),
    });
  const counts = { 1: _("One shared button, wired as main A"), 4: _("Two buttons for each player") };
  return form(
    submit,
    h("div.row.ends", field(_("Buttons"), choice({ name: "buttons" }, counts, buttons)), h("button.primary", _("Save"))),
    h(
      "div.pins",
      pins.map(([name, title, pin]) => field(title, choice({ name }, numbers, pin))),
    ),
  );
}

const run = (action) => post("device/run", { action });

function checks({ running, prompt, isQuestion, checks }, { pins }) {
  const answer = (yes) => post("device/answer", { prompt, yes });
  const stop = button(_("Stop"), () => run("stop"));
  const controls = running
    ? [
        h("p.prompt", { "aria-live": "polite" }, prompt || _("Checking…")),
        h(
          "div.row",
          { key: prompt },
          isQuestion && [button(_("Yes"), () => answer(true), { class: "primary" }), button(_("No"), () => answer(false))],
          prompt && stop,
        ),
      ]
    : h(
        "div.row",
        button(_("Check everything"), () => run("doctor"), { class: "primary" }),
        button(pins ? _("Test the wiring") : _("Test the sound"), () => run("wiring")),
      );
  const faultsFirst = [...checks].sort((one, other) => one.ok - other.ok);
  const results = faultsFirst.map(({ ok, title, advice }) => line(ok ? "good" : "warning", `${title}: ${advice}`));
  return [h("div.controls", controls), h("div.results", results)];
}

function overview({ camera, soundCard, soundCards, pins }) {
  const link = (path, label, detail) => h("a.button", { href: `${VIEW}/${path}` }, label, detail && h("small", detail));
  const cards = [["", _("The default one")], ...Object.entries(soundCards)];
  const chooseCard = (event) => save({ sound_card: event.target.value || null });
  return [
    h(
      "div.links",
      link("camera", _("Which camera"), cameraNames()[camera]),
      link("checks", _("Find what is wrong")),
      pins && link("wires", _("Buttons and pins")),
      pins && h("a.button", { href: "api/device/card.svg", target: "_blank" }, _("The card to print")),
      h("a.button", { href: "#/report" }, _("Saved reports")),
    ),
    cards.length > 1 && field(_("Sound card"), choice({ onchange: chooseCard }, cards, soundCard)),
  ];
}

function render({ device, sender }, [path]) {
  const choices = page.online ? loadChoices("device/choices", saves) : null;
  if (path === "connecting" && sender && sender.isPhone === (choices?.camera === "phone")) location.replace("#/camera");
  if (!choices || path === "connecting") return devicePage(_("Device"), "#/set-up", line("plain", _("Starting…")));
  if (path === "camera") return devicePage(_("Which camera"), VIEW, cameras(choices));
  if (path === "checks") return devicePage(_("Find what is wrong"), VIEW, checks(device.checkUp, choices));
  if (path === "wires" && choices.pins) return devicePage(_("Buttons and pins"), VIEW, wires(choices));
  return devicePage(_("Device"), "#/set-up", overview(choices));
}

export const onTable = ({ device }) =>
  device.cameraTrouble &&
  h("a.device-banner", { href: `${VIEW}/camera` }, h("span", _("No camera answers.")), h("strong", _("Choose one")));

export const inSetUp = () => h("a.button", { href: VIEW }, _("Device"));

export const views = [{ path: "device", inTabs: false, label: () => _("Device"), render }];
