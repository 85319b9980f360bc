// Sends a file that the user has picked.

import { showError } from "../common/link.js";
import { h } from "../common/dom.js";
import { _ } from "../common/words.js";

/** A file input. `send` gets the file's name and its content in Base64. */
export function fileInput(send, megabytes, attrs = {}) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    if (file.size > megabytes * 2 ** 20) {
      target.value = "";
      showError(new Error(_("That file is over {megabytes} MB. Check that it is the right one.", { megabytes })));
      return;
    }
    const reader = new FileReader();
    reader.onload = () => send({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onloadend = () => (target.value = "");
    reader.readAsDataURL(file);
  };
  return h("input", { type: "file", onchange, ...attrs });
}
