// Sends a match's videos in pieces, so that a poor connection loses only one piece, and shows how far each has come.

import { h } from "../common/dom.js";
import { ask, post, redrawing, showError } from "../common/link.js";
import { heading, headingFields } from "./summary.js";
import { button, choice, field, form, line, subpage } from "../common/widgets.js";
import { _ } from "../common/words.js";

const TRIES = 60;
const RETRY_MS = 2000;
const TOO_MANY_REQUESTS = 429;

let chosen = [];
let isBeginning = false;
/** The IDs of the uploads that this page is sending. */
const sending = new Set();

addEventListener("beforeunload", (event) => sending.size && event.preventDefault());

async function sendPiece(path, body) {
  for (let tries = 0; tries < TRIES; tries++) {
    const response = await fetch(`api/uploads/${path}`, { method: "PUT", body }).catch(() => null);
    if (response?.ok) return;
    if (response && response.status !== TOO_MANY_REQUESTS) {
      throw new Error((await response.json().catch(() => null))?.error ?? response.statusText);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  throw new Error(_("The upload was broken off. Send the video again."));
}

async function sendFiles(id, files, pieceBytes) {
  sending.add(id);
  try {
    for (const [index, file] of files.entries()) {
      for (let offset = 0; offset < file.size && sending.has(id); offset += pieceBytes) {
        await sendPiece(`${id}/${index}/${offset}`, await file.slice(offset, offset + pieceBytes).arrayBuffer());
      }
    }
  } catch (error) {
    if (sending.has(id)) showError(error);
  }
  sending.delete(id);
}

async function begin(values, pieceBytes) {
  if (isBeginning) return;
  const files = chosen;
  isBeginning = true;
  const announced = files.map(({ name, size }) => ({ name, bytes: size }));
  const id = await ask("uploads", { ...heading(values), variant: values.variant, files: announced });
  isBeginning = false;
  if (!id) return;
  chosen = [];
  location.replace("#/videos");
  sendFiles(id, files, pieceBytes);
}

/** A phone's picker may give one file at a time, so each choice adds to the last. */
function choose({ target }) {
  const isNew = (file) => !chosen.some(({ name, size }) => name === file.name && size === file.size);
  const byName = (one, other) => one.name.localeCompare(other.name, "en", { numeric: true });
  chosen = [...chosen, ...[...target.files].filter(isNew).sort(byName)];
  target.value = "";
}

function chosenRow(file, index) {
  const moveUp = redrawing(() => chosen.splice(index - 1, 0, ...chosen.splice(index, 1)));
  const leaveOut = redrawing(() => chosen.splice(index, 1));
  return h(
    "li",
    h("span", `${index + 1}. ${file.name}`),
    index > 0 && button("↑", moveUp, { "aria-label": _("Move {name} earlier", file) }),
    button("✕", leaveOut, { "aria-label": _("Leave out {name}", file) }),
  );
}

export function uploadForm({ pieceBytes, gigabytes, variants }) {
  const input = h("input", {
    type: "file",
    multiple: true,
    accept: "video/*,.mkv,.mts,.ts",
    onchange: redrawing(choose),
  });
  return subpage(
    "#/videos",
    _("Transcribe a video"),
    h("p.note", _("The camera must see the whole board and the dice. A match may have {gigabytes} GB.", { gigabytes })),
    form(
      (values) => begin(values, pieceBytes),
      h("label.button.picker", chosen.length ? _("Add another file") : _("Choose the video"), input),
      h("ol.chosen-files", chosen.map(chosenRow)),
      headingFields([_("Light in game 1"), _("Dark in game 1")], [_("Light"), _("Dark")], 0),
      field(_("Game"), choice({ name: "variant" }, variants)),
      h("button.primary", { disabled: !chosen.length }, _("Upload and transcribe")),
    ),
  );
}

function remove({ id, stage }) {
  if (stage !== "failed" && !confirm(_("Cancel this, and delete what has been uploaded?"))) return;
  sending.delete(id);
  post("uploads/remove", { id });
}

function uploadRow(upload) {
  const { id, stage, percent, names, files, error } = upload;
  const label = {
    sending: sending.has(id) ? _("Uploading. Keep this page open.") : _("Waiting for the rest of the upload."),
    waiting: _("Waiting for its turn."),
    transcribing: _("Transcribing. You may close this page."),
  }[stage];
  return h(
    "li",
    { key: id },
    h("div", h("strong", names.join(" – ")), h("p.note", files.join(", "))),
    button(error ? _("Close") : _("Cancel"), () => remove(upload)),
    error
      ? line("bad", error)
      : h("label", h("span", label), percent !== null && h("b", `${percent}%`), progress(percent)),
  );
}

const progress = (percent) => h("progress", percent === null ? { key: "unknown" } : { max: 100, value: percent });

export const uploadRows = (uploads) => h("ul.uploads", uploads.filter(({ stage }) => stage !== "done").map(uploadRow));
