"""Messages as sentences, in English, Finnish or Hungarian.

`wording.sentence` words any message. The gettext calls below word any other text, from the catalogues in `locale/`.
"""

from pi_companion.language.catalogues import LANGUAGES, N_, Language, _, catalogue, choose, chosen, ngettext, pgettext

__all__ = ["LANGUAGES", "N_", "Language", "_", "catalogue", "choose", "chosen", "ngettext", "pgettext"]
