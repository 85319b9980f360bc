// The frame round the views. Each part's module may export `views`: { path, label(), icon, render(parts, words) }.

import { h, patch } from "./dom.js";
import { connect, page, post } from "./link.js";
import { guardTaps } from "./taps.js";
import { icon } from "./widgets.js";
import { _ } from "./words.js";

const route = () => location.hash.slice(2).split("/");

function frame() {
  const { state, online, error } = page;
  if (!state) return h("p.waiting", "pi-companion…");
  const views = Object.values(page.modules).flatMap((module) => module.views ?? []);
  const [path, ...words] = route();
  const view = views.find((each) => each.path === path) ?? views[0];
  return h(
    "div.frame",
    { class: `in-${view.path} ${view.frameClass?.(words) ?? ""}` },
    h(
      "header.top",
      h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "pi-companion"),
      state.paired ? tabs(views, view) : h("button", { onclick: () => pair("") }, _("Pair")),
    ),
    h("div.alerts", { role: "alert" }, !online && h("p.offline", _("Reconnecting…")), error && h("p", error)),
    h("main", { key: view.path }, view.render(state.parts, words)),
  );
}

function tabs(views, current) {
  const tab = (view) =>
    h(
      "a",
      { href: `#/${view.path}`, "aria-current": view === current && "page" },
      icon(view.icon),
      h("span", view.label()),
    );
  return h("nav", views.map(tab));
}

async function pair(token) {
  if (await post("pair", { token })) connect();
}

/** The QR code's link ends in the token, which never goes into a request's address or the browser's history. */
function pairFromLink() {
  const token = location.hash.match(/^#([\w-]+)$/)?.[1];
  if (token) history.replaceState(null, "", "#/");
  return token && pair(token);
}

let focusLost = false;

/** When the control with the focus goes, the focus waits for the next one that is marked `data-first`. */
page.redraw = () => {
  const focused = document.activeElement;
  guardTaps(() => patch(document.getElementById("page"), [frame()]));
  focusLost = document.activeElement === document.body && (focusLost || !focused.isConnected);
  if (focusLost) document.querySelector("[data-first]")?.focus({ preventScroll: true });
};
addEventListener("hashchange", ({ oldURL }) => {
  if (new URL(oldURL).hash.split("/")[1] !== route()[0]) scrollTo(0, 0);
  pairFromLink();
  page.redraw();
});
addEventListener("online", connect);
document.addEventListener("visibilitychange", () => document.hidden || connect());
page.redraw();
Promise.resolve(pairFromLink()).then(connect);
