// Words that a board's page and the club's page share.

import { _ } from "./words.js";

export const variants = () => ({
  backgammon: _("Backgammon"),
  nackgammon: _("Nackgammon"),
  hypergammon: _("Hypergammon"),
});
