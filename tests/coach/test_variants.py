"""The coach follows Nackgammon, and says that it cannot judge Hypergammon."""

import random

import pytest

from pi_companion.coach.analysis.records import from_file
from pi_companion.coach.analysis.reports import review_fields
from pi_companion.language.wording import sentence
from pi_companion.match.terms import Level, Seat, Strength
from pi_companion.messages import advice
from pi_companion.messages.advice import Engine
from pi_companion.messages.coaching import Hint, HintStep
from pi_companion.rules import Position, Variant
from pi_companion.storage.match_files.sgf_writer import write_sgf
from tests.coach.coached_game import kinds
from tests.coach.command_line import analyse_match
from tests.coach.matches import reviewed, store_in_journal
from tests.referee.scripted_game import ScriptedGame, played_match

BEGINNER = (Level.BEGINNER, Level.OFF)


def test_nackgammon_has_hints_and_a_tutor(sit, program):
    table = sit((3, 1), variant=Variant.NACKGAMMON, coaching=BEGINNER)
    table.begin()
    (hint,) = table.send(Hint(HintStep.BEST))
    assert (hint.engine, hint.best.play) == (Engine.GNUBG, Position.opening(Variant.NACKGAMMON).play("8/5 6/5"))
    assert advice.Mistake in kinds(table.play("6/3 6/5"))


def test_a_review_of_nackgammon_agrees_with_gnubgs_own(program, reviewer, tmp_path):
    rng, table = random.Random(1), ScriptedGame((3, 1), variant=Variant.NACKGAMMON, length=5)
    table.begin()
    for _ in range(12):
        table.show(rng.choice(table.game.position.legal_plays(table.game.dice)).result)
        table.roll()
    (file := tmp_path / "match.sgf").write_text(write_sgf(table.match))
    players = review_fields(reviewed(reviewer, from_file(file), plies=0))["players"]
    for ours, theirs in zip(players, analyse_match(file, plies=0), strict=True):
        assert ours["checker"]["lost"] == pytest.approx(theirs["checker"], rel=0.02)


def test_hypergammon_gets_no_advice_and_the_players_are_told_why(sit, program):
    table = sit((3, 1), variant=Variant.HYPERGAMMON, coaching=BEGINNER)
    for heard in (table.begin(), table.send(Hint())):
        assert "cannot judge Hypergammon" in sentence(heard[-1])
    assert advice.Mistake not in kinds(table.play("24/20"))


def test_the_pi_plays_hypergammon_with_the_built_in_engine(sit, program):
    table = sit((1, 3), variant=Variant.HYPERGAMMON, pi=Strength.EXPERT)
    *_, seated, asked = table.begin(Seat.B)
    assert seated == advice.PiSeated(Engine.BUILT_IN)
    assert asked.play in table.game.position.legal_plays((1, 3))


def test_hypergammon_is_not_reviewed(no_gnubg, reviewer, command, tmp_path):
    table = played_match(1, variant=Variant.HYPERGAMMON, length=1)
    store_in_journal(table)
    (file := tmp_path / "match.sgf").write_text(write_sgf(table.match))
    assert "cannot judge Hypergammon" in command.refusal("review")
    assert "cannot judge Hypergammon" in command.refusal("review", file)
    assert list(reviewer.new_matches()) == []
    assert "cannot judge Hypergammon" in command("hint", table.match.terms.opening.id, "31").stderr
