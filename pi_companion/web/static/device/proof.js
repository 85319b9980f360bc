// Pairs this phone. It shows a code until the table's camera has seen it, or asks once the table's menu allows it.

import { h, patch } from "../common/dom.js";
import { button, line } from "../common/widgets.js";
import { _, setWords } from "../common/words.js";

const ASK_MS = 1500;
const TRIES = 80;

const secret = crypto.getRandomValues(new Uint32Array(4)).join("-");
let proof = {};
let complaint = "";
let triesLeft = TRIES;

async function post(path, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const enter = () => location.replace("./#/");

function complain(error) {
  complaint = error.message;
  draw();
}

function draw() {
  const byCamera = proof.hasCamera
    ? [
        h("h1", _("Show this screen to the table's camera")),
        triesLeft
          ? h("img.code.large", { src: proof.code, alt: _("The code that pairs this phone") })
          : button(_("Show the code again"), () => location.reload(), { class: "primary" }),
        h("p.note", _("Hold it face up over the board. If nothing happens, hold it closer, or dim the screen.")),
      ]
    : [
        h("h1", _("Pair this phone")),
        h("p", _("Scan the code that the installer showed. A paired phone also shows it, under Set-up, Phones.")),
      ];
  const row = h(
    "div.row",
    button(_("I chose “pair a phone” with the buttons"), () => post("pair", {}).then(enter, complain)),
    h("a.button", { href: "./#/" }, _("Just watch")),
  );
  patch(document.getElementById("pairing"), [
    h("section.card.device", byCamera, complaint && line("bad", complaint), row),
  ]);
}

async function ask() {
  const isFirst = !proof.language;
  proof = await post("pair-by-camera", { secret }).catch(() => proof);
  if (proof.paired) return enter();
  if (isFirst && proof.language) setWords(proof.language, await (await fetch("api/words")).json());
  if (--triesLeft) setTimeout(ask, ASK_MS);
  draw();
}

ask();
