// A phone or this browser as the table's camera: the code to scan, the one warning, and advice on aiming.

import { styled, warningSteps } from "./widgets.js";
import { h } from "../common/dom.js";
import { get, page, redrawing } from "../common/link.js";
import { nextCamera, sending, start, stop, wasSending } from "./sending.js";
import { button, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

const ADVICE_MS = 1200;
const CHECK_MS = 30_000;
const VIEW = "#/camera";
const LOOPBACK = /^https:\/\/(127\.|\[::1\])/;

let advice = null;
let asking = false;
let checkUntil = 0;
let links = null;
let begun = false;

styled();

/** The code's link opens this view and starts the camera. After a reload, the camera starts again where it was. */
function begin() {
  if (begun) return;
  begun = true;
  const isInvited = new URLSearchParams(location.search).has("camera");
  if (isInvited) location.replace(VIEW);
  if (isInvited) history.replaceState(null, "", `./${VIEW}`);
  if (navigator.mediaDevices && (isInvited || wasSending())) start({ takesOver: isInvited });
}

/** Drawing the view asks for the next advice, so none is worked out while nobody reads it. */
async function askAdvice() {
  if (asking || document.hidden) return;
  asking = true;
  advice = await get("sender/advice").catch(() => null);
  page.redraw();
  setTimeout(
    redrawing(() => (asking = false)),
    ADVICE_MS,
  );
}

function aimingAdvice() {
  if (!advice) return line("plain", _("Looking for the board…"));
  if (!advice.corners) return line("warning", _("Point the camera down at the board, so that all of it is in view."));
  if (advice.advice.length) return line("warning", advice.advice[0]);
  if (!advice.ready) return line("warning", _("The aim is good. Now set the checkers up, as the Table shows."));
  return line("good", _("The aim is good. Leave the camera where it is, with this page open."));
}

function viewfinder(corners) {
  const { stream } = sending;
  queueMicrotask(() => {
    const video = document.querySelector(".aim video");
    if (video && video.srcObject !== stream) Object.assign(video, { muted: true, srcObject: stream });
  });
  const { width, height } = stream?.getVideoTracks()[0].getSettings() ?? {};
  const points = corners?.map(([x, y]) => [x * width, y * height]).join(" ");
  return h(
    "div.aim",
    h("video", { autoplay: true, playsinline: true, "aria-label": _("This device's camera") }),
    width && points && h("svg", { viewBox: `0 0 ${width} ${height}` }, h("polygon", { points })),
  );
}

function ownCamera({ aiming, connected }) {
  const advises = connected && (aiming || Date.now() < checkUntil);
  if (advises) askAdvice();
  else advice = null;
  const check = redrawing(() => (checkUntil = Date.now() + CHECK_MS));
  const working = advises ? aimingAdvice() : line("good", _("This is the table's camera. Keep this page open."));
  return [
    h("div.said", { "aria-live": "polite" }, sending.trouble ? line("bad", sending.trouble) : working),
    viewfinder(advice?.corners),
    !navigator.wakeLock && h("p.note", _("Switch off this device's automatic screen lock.")),
    h(
      "div.row",
      h("a.button.primary", { href: "#/table" }, _("To the table")),
      !advises && button(_("Check the aim"), check),
      sending.cameras.length > 1 && button(_("Other camera"), nextCamera),
      button(_("Stop"), stop),
    ),
  ];
}

function useThis(label, isFirstChoice) {
  const attrs = { class: isFirstChoice && "primary" };
  if (navigator.mediaDevices) return button(label, () => start({ takesOver: true }), attrs);
  return links?.camera && h("a.button", { href: links.camera.link, ...attrs }, label);
}

function invitation({ isPhone, connected }) {
  if (!links) {
    links = {};
    get("links").then(
      redrawing((answer) => (links = answer)),
      () => (links = null),
    );
  }
  const trouble = sending.trouble && line("bad", sending.trouble);
  if (connected) {
    return [
      line("good", _("The camera is connected.")),
      h(
        "div.row",
        h("a.button.primary", { href: "#/table" }, _("To the table")),
        h("a.button", { href: "#/set-up/camera" }, _("Aim the camera")),
      ),
      h("div.row", useThis(_("Use this device as the camera"))),
    ];
  }
  if (!isPhone) {
    return [
      h("h1", _("Use this computer's camera")),
      h("p", _("It must look down at the whole board. Its pictures go only to the referee.")),
      trouble,
      h("div.row", useThis(_("Start the camera"), true)),
    ];
  }
  return [
    h("h1", _("Scan this with the phone that will be the camera")),
    LOOPBACK.test(links.camera?.link) &&
      line("warning", _("No phone can reach this address. Start the referee again with --host 0.0.0.0.")),
    links.camera && h("img.code", { src: links.camera.code, alt: _("The code for the camera's phone") }),
    h("p.note", _("It must be on the same Wi-Fi. It warns once, because the referee made its own certificate:")),
    warningSteps(),
    trouble,
    h("div.row", useThis(_("Use this device as the camera"))),
  ];
}

/** Before a game, connecting the camera is the next thing to do. In a game, a banner says that it is missing. */
const isNextStep = ({ sender, table }) => !sender.connected && !sending.on && table.phase === "setting_up";

export function atTable(parts) {
  if (!isNextStep(parts)) return null;
  const label = _("Connect the camera");
  return { actions: [{ label, onclick: () => (location.hash = VIEW), primary: true }] };
}

export function onTable(parts) {
  begin();
  if (parts.sender.connected || isNextStep(parts)) return null;
  const words = sending.on ? sending.trouble || _("Starting the camera…") : _("No camera is connected.");
  return h("a.device-banner", { href: VIEW }, h("span", words), h("strong", _("Connect it")));
}

export const inSetUp = () => h("a.button", { href: VIEW }, _("Connect the camera"));

export const views = [
  {
    path: "camera",
    inTabs: false,
    label: () => _("Camera"),
    render: ({ sender }) => h("section.card.device.fitted", sending.on ? ownCamera(sender) : invitation(sender)),
  },
];

// The page's state is there once all its modules are.
const waiting = setInterval(() => page.state && (clearInterval(waiting), begin()), 20);
