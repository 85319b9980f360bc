// Small parts that the views of the camera, the device and the reports share.

import { h } from "../common/dom.js";
import { subpage } from "../common/widgets.js";
import { _ } from "../common/words.js";

const STYLES = "device/device.css";
const LETTERS_IN_RING = 13;
const SQUEEZED = { textLength: 96, lengthAdjust: "spacingAndGlyphs" };

export function styled() {
  if (document.querySelector(`link[href="${STYLES}"]`)) return;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: STYLES }));
}

/** A phone's screen with the browser's warning on it, and a ring round the words to tap. */
function warning(words, textLines) {
  const top = 38 + 7 * textLines;
  const text = [...Array(textLines).keys()].map((row) => h("path.text", { d: `M14 ${36 + 7 * row}h92` }));
  return h(
    "svg",
    { viewBox: "0 0 120 86", role: "img", "aria-label": words },
    h("rect.screen", { x: 2, y: 2, width: 116, height: 96, rx: 10 }),
    h("path.sign", { d: "M24 9l11 19H13z" }),
    h("path.mark", { d: "M24 16v5m0 3.500v.1" }),
    h("path.text.heading", { d: "M42 20h64" }),
    text,
    h("rect.ring", { x: 7, y: top, width: 106, height: 21, rx: 10 }),
    h("text", { x: 60, y: top + 14.5, ...(words.length > LETTERS_IN_RING && SQUEEZED) }, words),
  );
}

/** The two taps that get past the browser's warning, in Android's words and in the iPhone's. */
export function warningSteps() {
  const steps = (phone, first, second) =>
    h("figure", h("figcaption", phone), warning(`1. ${first}`, 2), warning(`2. ${second}`, 3));
  return h(
    "div.warning-steps",
    steps("Android", _("Advanced"), _("Proceed to…")),
    steps("iPhone", _("Show Details"), _("visit this website")),
  );
}

/** A short page with these views' styles. */
export const devicePage = (title, back, ...content) => subpage(back, title, h("div.device", content));
