from xml.etree import ElementTree

import pytest
from msgspec.structs import astuple

from docs.drawings import wiring
from docs.drawings.__main__ import DRAWINGS
from pi_companion import language
from pi_companion.appliance import card
from pi_companion.hardware import signals
from pi_companion.hardware.gpio import header_pin
from pi_companion.storage.settings import Pins


@pytest.mark.parametrize("file", DRAWINGS, ids=lambda file: file.name)
def test_the_drawings_are_up_to_date(file):
    assert file.read_text(encoding="utf-8") == DRAWINGS[file](), "Run: python -m docs.drawings"


def test_the_card_has_every_signal_that_lights_anything():
    every = {value for value in vars(signals).values() if isinstance(value, signals.Signal) and value.lights}
    assert {signal for signal, _ in card.lights()} == every


def test_the_default_pins_leave_room_for_the_display_and_the_amplifier():
    assert not {header_pin(gpio) for gpio in astuple(Pins())} & {*wiring.DISPLAY, *wiring.AMPLIFIER}


@pytest.mark.parametrize("one_button", [False, True])
def test_the_card_fits_one_sheet_in_each_language(one_button):
    cards = []
    try:
        for name in language.LANGUAGES:
            language.choose(name)
            cards.append(ElementTree.fromstring(card.card(one_button=one_button)))
    finally:
        language.choose("en")
    assert {each.get("viewBox") for each in cards} == {f"0 0 {card.WIDTH} {card.HEIGHT}"}
    english, *others = ({text for text in each.itertext() if " " in text} for each in cards)
    assert [english & each for each in others] == [set(), set()]
