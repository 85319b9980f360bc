// The Videos tab: #/videos lists uploads and transcripts, and #/videos/new takes a video. #/videos/N shows a transcript
// where this browser left it, or else at its first doubt, and #/videos/N/GAME/ITEM shows any item.

import { h } from "../common/dom.js";
import { loader, page } from "../common/link.js";
import { deleteTranscript, inDoubt, subtitle, title } from "./summary.js";
import { transcriptView } from "./transcript.js";
import { uploadForm, uploadRows } from "./upload.js";
import { button, card, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: "transcribed/transcribed.css" }));

const load = loader();

function row(transcript) {
  const { number, error, files, doubtCount } = transcript;
  if (error) {
    const why = _("Transcript {number} cannot be read. {error}", transcript);
    return h(
      "li.unreadable",
      { key: number },
      line("bad", why),
      button(_("Delete"), () => deleteTranscript(number)),
    );
  }
  return h(
    "li",
    { key: number },
    h(
      "a",
      { href: `#/videos/${number}` },
      h("strong", title(transcript)),
      h("span.note", subtitle(transcript)),
      h("span.note", files.join(", ")),
      line(doubtCount ? "warning" : "good", inDoubt(doubtCount)),
    ),
  );
}

function list({ changes, uploads }) {
  const ended = uploads.map((upload) => upload.transcript).filter(Boolean);
  const transcripts = load("transcripts", changes, ended)?.transcripts;
  return h(
    "div.narrow.videos",
    card(
      _("Transcribed videos"),
      h("a.button.main", { href: "#/videos/new" }, _("Transcribe a video")),
      uploadRows(uploads),
      transcripts?.length === 0 && !uploads.length && h("p.note", _("Film a match, and get it as a match file.")),
      h("ul.matches", transcripts?.map(row)),
    ),
  );
}

function render(_parts, [first, game, item]) {
  const { transcribed } = page.state.parts;
  if (first === "new") return uploadForm(transcribed);
  return Number(first) ? transcriptView(Number(first), Number(game) || 0, Number(item) || 0) : list(transcribed);
}

export const views = [{ path: "videos", label: () => _("Videos"), icon: "M3 7h12v10H3zM15 11l6-3v8l-6-3", render }];
