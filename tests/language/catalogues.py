"""Brings the catalogues of each AREA into line with the source, and lists the entries that lack a translation.

python -m tests.language.catalogues table page
"""

import ast
import re
from functools import cache
from pathlib import Path

import click
from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from pi_companion.language import LANGUAGES

PACKAGE = Path(__file__).parents[2] / "pi_companion"
AREAS = {
    "club": r"club/|broker",
    "coach": r"coach|lesson|review|tutor|hint",
    "watching": r"watch|transcri|settl",
    "device": r"hardware/(?!speaker)|device|doctor|appliance|send|proof|report|one_button",
    "page": r"web/",
    "table": r"",
}
"""A source file belongs to the first area whose pattern its path holds."""
TEXT_ARGUMENTS = {"_": 1, "N_": 1, "ngettext": 2, "pgettext": 2}
HEADER = r"""# The English text is the key. The Finnish and Hungarian are model-made.
msgid ""
msgstr ""
"Language: {language}\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""


def in_python(file):
    """Babel's own extractor loses calls that are nested in others."""
    calls = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None)
        texts = [each.value for each in call.args[: TEXT_ARGUMENTS.get(name, 0)] if isinstance(each, ast.Constant)]
        if texts:
            yield tuple(texts) if name == "ngettext" else texts[-1], texts[0] if name == "pgettext" else None


def in_javascript(file):
    for _, text, _, context in extract_from_file("javascript", file, options={"parse_template_string": True}):
        yield text, context


EXTRACTORS = {".py": in_python, ".js": in_javascript}


@cache
def in_source(area):
    found = Catalog()
    for file in sorted(PACKAGE.rglob("*")):
        path = file.relative_to(PACKAGE).as_posix()
        if file.suffix in EXTRACTORS and next(name for name in AREAS if re.search(AREAS[name], path)) == area:
            for text, context in EXTRACTORS[file.suffix](file):
                found.add(text, context=context)
    return found


def catalogue_file(language, area):
    return PACKAGE / "language/locale" / language / f"{area}.po"


def stored(language, area):
    file = catalogue_file(language, area)
    if not file.exists():
        return Catalog(language)
    with file.open("rb") as stream:
        return read_po(stream)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def key(entry):
    return entry.context, forms(entry.id)[0]


def translations(language, area):
    return {key(entry): entry.string for entry in stored(language, area) if entry.id and all(forms(entry.string))}


def write(language, area, known):
    catalogue = Catalog(language)
    for entry in list(in_source(area))[1:]:
        text = entry.id if language == "en" else known.get(key(entry), ("", "") if entry.pluralizable else "")
        catalogue.add(entry.id, text, context=entry.context)
    catalogue_file(language, area).parent.mkdir(parents=True, exist_ok=True)
    with catalogue_file(language, area).open("wb") as stream:
        stream.write(HEADER.format(language=language).encode())
        write_po(stream, catalogue, width=120, omit_header=True)


def missing(language, area):
    known = translations(language, area)
    return [entry for entry in list(in_source(area))[1:] if key(entry) not in known]


@click.command(help=__doc__)
@click.argument("areas", nargs=-1, required=True, type=click.Choice(list(AREAS)))
def main(areas):
    for language in LANGUAGES:
        # A text keeps its translation when its source moves to another area.
        known = {entry: text for area in AREAS for entry, text in translations(language, area).items()}
        for area in areas:
            write(language, area, known)
            for entry in missing(language, area):
                click.echo(f"{language} {area}: {entry.id!r}" + (f" ({entry.context})" if entry.context else ""))


if __name__ == "__main__":
    main()
