"""The table's language, and the gettext calls that word things in it.

Catalogues are read from `locale/LANGUAGE/*.po`, so there is nothing to compile.
"""

import gettext
from functools import cache
from importlib import resources
from io import BytesIO
from typing import Literal, TypeAlias

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

Language: TypeAlias = Literal["en", "fi", "hu"]
LANGUAGES: dict[Language, str] = {"en": "English", "fi": "Suomi", "hu": "Magyar"}

_chosen: Language = "en"


def choose(language: Language) -> None:
    """For the whole process: one table has one language."""
    global _chosen
    _chosen = language


def chosen() -> Language:
    return _chosen


@cache
def catalogue(language: Language) -> Catalog:
    """The entries of all areas together."""
    whole = Catalog(language, fuzzy=False)
    for file in sorted((resources.files(__package__) / "locale" / language).iterdir(), key=str):
        for entry in read_po(BytesIO(file.read_bytes())):
            if entry.id:
                whole[entry.id] = entry
    return whole


@cache
def _translations(language: Language) -> gettext.NullTranslations:
    """The source is in English."""
    if language == "en":
        return gettext.NullTranslations()
    compiled = BytesIO()
    write_mo(compiled, catalogue(language))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


def _(text: str, /, **values: object) -> str:
    return _filled(_translations(_chosen).gettext(text), values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """Either form may use `{count}`."""
    return _filled(_translations(_chosen).ngettext(one, many, count), {"count": count} | values)


def pgettext(context: str, text: str, /, **values: object) -> str:
    """For a short text that is translated differently in different places."""
    return _filled(_translations(_chosen).pgettext(context, text), values)


def N_(text: str) -> str:  # noqa: N802 - gettext's own name
    """Marks a constant for the catalogues. Pass it to `_` when it is shown."""
    return text


def _filled(text: str, values: dict[str, object]) -> str:
    return text.format_map(values) if values else text
