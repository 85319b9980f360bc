"""Facts and events as JSON, and the words for a mistake in one."""

import json

import pytest

from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import events
from pi_companion.messages.codec import FACTS, STATEMENTS, dump_statement, load_statement

RELEASED_EVENTS = """
    press match resume sealed thrown revealed phrase roll done enter edit undo answer offer double take beaver pass
    resign accept refuse pause tick hint coach study weighed decided
"""


def test_the_released_tags_of_events_stay():
    assert set(RELEASED_EVENTS.split()) <= STATEMENTS.keys()


def test_each_fact_and_event_has_a_tag_of_its_own_choosing():
    """A class that names no tag would get its own name from msgspec, and a renaming would then change stored files."""
    assert [tag for tag, kind in (FACTS | STATEMENTS).items() if tag == kind.__name__] == []


@pytest.mark.parametrize(
    "event",
    [
        events.NewMatch(Terms(length=5, names=("Aino", "Béla"))),
        events.Resume((facts.MatchBegan(Terms()), facts.GameBegan(Seat.B), facts.Undone())),
        events.Press(Seat.A, events.Gesture.MAIN_TAP),
        events.Tick(),
    ],
)
def test_an_event_comes_back_from_its_json(event):
    fields = json.loads(json.dumps(dump_statement(event)))
    assert load_statement(fields.pop("event"), fields) == event


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("roll", {"player": "light"}, "'dice' is missing. Add it."),
        ("take", {"player": "dark", "plaier": 1}, "'plaier' is not a known key. Did you mean 'player'?"),
        ("tick", {"now": 1}, "'now' is not a known key. Remove it."),
        ("pause", {"on": "maybe"}, "'on' cannot be 'maybe'. It must be true or false."),
        ("match", {"names": ["Ann"]}, "'names' cannot be ['Ann']. It must be a list of 2 values"),
        ("match", {"manner": "\ud800"}, "It must be 'strict', 'friendly' or 'silent'."),
        ("match", {"length": 5, "jacoby": True}, "for money play with a cube. Set the length to 0."),
        ("resume", {"facts": [{"fact": "undone"}, {"fact": "danced"}]}, "is not a fact that this release knows."),
        ("resume", {"facts": [{"fact": "dice_thrown", "dice": [7, 1]}]}, "at least 1 and at most 6."),
    ],
)
def test_a_mistake_is_named_with_its_cure(name, fields, words):
    with pytest.raises(InputError) as refusal:
        load_statement(name, fields)
    assert words in str(refusal.value)
