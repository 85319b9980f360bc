// The frame round the views. Each part's module may export `views`: { path, label(), icon, render(parts, words) }.
// A view with `inTabs: false` is reached by links, and counts as a page of Set-up.

import { h, patch } from "./common/dom.js";
import { connect, page, post } from "./common/link.js";
import { sheet } from "./common/sheet.js";
import { guardTaps } from "./common/taps.js";
import { ICONS, icon, linkList } from "./common/widgets.js";
import { _ } from "./common/words.js";

/** A phone has room for five labelled tabs. With more views than that, these keep theirs and the rest go under More. */
const MAIN_TABS = ["table", "coach", "history", "set-up"];
const MOST_TABS = 5;

const route = () => location.hash.slice(2).split("/");

function frame() {
  const { state, online, error } = page;
  if (!state) return h("p.waiting", "pi-companion…");
  const views = Object.values(page.modules).flatMap((module) => module.views ?? []);
  const tabbed = views.filter((each) => each.inTabs !== false);
  const further = tabbed.length > MOST_TABS ? tabbed.filter((each) => !MAIN_TABS.includes(each.path)) : [];
  const more = moreView(further);
  const [path, ...words] = route();
  const view = [...views, more].find((each) => each.path === path) ?? tabbed[0];
  const currentTab = view.inTabs === false ? tabbed.find((each) => each.path === "set-up") : view;
  const content = view.render(state.parts, words);
  const openSheet = sheet(state.parts);
  const inert = Boolean(openSheet);
  return h(
    "div.frame",
    { class: `in-${view.path} ${view.frameClass?.(words) ?? ""}` },
    h(
      "header.top",
      { inert },
      h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "pi-companion"),
      state.paired ? tabs(tabbed, further, more, currentTab) : h("a.button", { href: "pair.html" }, _("Pair")),
    ),
    h("div.alerts", { role: "alert" }, !online && h("p.offline", _("Reconnecting…")), error && h("p", error)),
    h("main", { key: view.path, inert }, content),
    openSheet,
  );
}

function moreView(further) {
  const links = further.map((view) => h("a.button", { href: `#/${view.path}` }, view.label()));
  return { path: "more", label: () => _("More"), icon: ICONS.menu, render: () => linkList(_("More"), links) };
}

function tabs(tabbed, further, more, current) {
  const tab = (view, kind, isCurrent = view === current) =>
    h(
      "a",
      { class: kind, href: `#/${view.path}`, "aria-current": isCurrent && "page" },
      icon(view.icon),
      h("span", view.label()),
    );
  const first = tabbed.filter((each) => !further.includes(each));
  return h(
    "nav",
    first.map((view) => tab(view)),
    further.map((view) => tab(view, "further")),
    further.length > 0 && tab(more, "more", current === more || further.includes(current)),
  );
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
