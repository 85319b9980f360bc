"""What the page's Table view is given by the coach."""

from types import SimpleNamespace

import pytest

from pi_companion.match.terms import Level
from pi_companion.messages.coaching import Hint
from pi_companion.web.coach.coach import CoachPart
from pi_companion.web.table.news import News


@pytest.mark.parametrize(("level", "has_figures"), [(Level.HINTS, True), (Level.BEGINNER, False)])
def test_a_cube_hint_has_equities_for_all_but_a_beginner(sit, program, level, has_figures):
    table = sit((3, 1), length=5, coaching=(level, level))
    table.begin()
    table.play("8/5 6/5")
    part = CoachPart(SimpleNamespace(status=table.referee.status), table.coach)
    part.show(table.send(Hint()), table.referee.status)
    figures = part.state().get("figures", "")
    assert ("double and pass +1.000" in figures and "wins a gammon" in figures) is has_figures


def test_a_hint_takes_the_place_of_the_greeting(sit, no_gnubg):
    table, news = sit((3, 1), coaching=(Level.HINTS, Level.OFF)), News()
    for heard in (table.begin(), table.send(Hint())):
        news.add(heard, table.referee.status, step=1)
    texts = " ".join(line["text"] for line in news.state(table.referee.status, step=1)["lines"])
    assert "Hint from" in texts and "Coaching is on" not in texts
