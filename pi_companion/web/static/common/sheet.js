// A panel that lies over the view until it is closed. One is open at a time.

import { h } from "./dom.js";
import { page, redrawing } from "./link.js";
import { ICONS, button, icon } from "./widgets.js";
import { _ } from "./words.js";

let open = null;

/** `content(parts)` is called at each drawing. The sheet closes by itself when that gives nothing. */
export function openSheet(title, content) {
  open = { title, content, opener: open?.opener ?? document.activeElement };
  page.redraw();
  document.querySelector(".sheet")?.focus();
}

export function closeSheet() {
  const opener = open?.opener;
  open = null;
  page.redraw();
  opener?.focus({ preventScroll: true });
}

/** Wraps a handler, so that the sheet closes and what the handler brings about can be seen. */
export const closing =
  (handler) =>
  (...given) => {
    closeSheet();
    redrawing(handler)(...given);
  };

export function sheet(parts) {
  const content = open?.content(parts);
  if (!content) open = null;
  if (!open) return null;
  const close = button(icon(ICONS.bad), closeSheet, { class: "close", "aria-label": _("Close") });
  return h(
    "div.backdrop",
    { onclick: (event) => event.target === event.currentTarget && event.detail < 2 && closeSheet() },
    h(
      "section.sheet",
      { key: open.title, role: "dialog", "aria-modal": "true", "aria-label": open.title, tabindex: -1 },
      h("header", h("h1", open.title), close),
      h("div.card", content),
    ),
  );
}

addEventListener("keydown", (event) => event.key === "Escape" && open && closeSheet());
addEventListener("hashchange", () => (open = null));
