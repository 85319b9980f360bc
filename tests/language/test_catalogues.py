import re
from string import Formatter

import pytest

from pi_companion import language
from pi_companion.language import LANGUAGES, _, ngettext
from tests.language.catalogues import AREAS, PACKAGE, forms, in_source, key, missing, translations


def fields(text):
    return {name for one in forms(text) for _, name, _, _ in Formatter().parse(one) if name}


@pytest.mark.parametrize("area", AREAS)
@pytest.mark.parametrize("code", LANGUAGES)
def test_each_catalogue_has_every_entry_and_no_other(code, area):
    assert [entry.id for entry in missing(code, area)] == []
    wanted = {key(entry): entry.id for entry in in_source(area) if entry.id}
    known = translations(code, area)
    assert set(known) == set(wanted)
    assert [each for each in known if fields(known[each]) != fields(wanted[each])] == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_areas_that_share_an_entry_translate_it_alike(code):
    seen = {}
    entries = [entry for area in AREAS for entry in translations(code, area).items()]
    assert [each for each, text in entries if seen.setdefault(each, text) != text] == []


def test_no_text_of_the_page_escapes_the_extractor():
    texts = {forms(entry.id)[0] for area in AREAS for entry in in_source(area)}
    calls = re.compile(r'\b(?:N?_|ngettext)\(\s*"([^"\\]+)"')
    used = {text for file in PACKAGE.rglob("*.js") for text in calls.findall(file.read_text(encoding="utf-8"))}
    assert used - texts == set()


def test_plurals_follow_the_language_and_braces_in_a_name_stay_text():
    language.choose("fi")
    assert [ngettext("{count} point", "{count} points", count) for count in (1, 2)] == ["1 piste", "2 pistettä"]
    assert _("{name} wins the match.", name="{points}") == "{points} voittaa ottelun."
