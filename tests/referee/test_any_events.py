"""Seeded random events: the referee never crashes, never sticks, and its facts always replay to the same match."""

import json
import random

import pytest

from pi_companion.board.orientation import Orientation
from pi_companion.language.wording import sentence
from pi_companion.match.dice_audit import Finding, audit
from pi_companion.match.match import Match
from pi_companion.match.terms import Manner, Seat, Terms
from pi_companion.messages import events
from pi_companion.messages.codec import dump_fact, load_fact
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Phase
from pi_companion.rules.sides import Side
from pi_companion.storage.match_files.mat_check import check_match
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.referee.scripted_game import ScriptedGame
from tests.rules.positions import played_into
from tests.tracking.observations import observation_of


def any_terms(rng):
    length = rng.choice([None, 0, 1, 3, 7])
    money = {"jacoby": rng.random() < 0.5, "beavers": True} if length == 0 else {}
    start = played_into(rng.randrange(99), 60).id if rng.random() < 0.4 else None
    habits = {"own_dice": rng.random() < 0.3, "clock": rng.random() < 0.4, "manner": rng.choice(list(Manner))}
    return {"length": length, "start": start} | money | habits


def any_event(rng, table):
    game, side, seat = table.game, rng.choice(list(Side)), rng.choice(list(Seat))
    dice = rng.randint(1, 6), rng.randint(1, 6)
    result = rng.choice(game.position.legal_plays(game.dice if game.dice and rng.random() < 0.7 else dice)).result
    if table.phase in (Phase.LOOKING, Phase.OBSTRUCTED) and rng.random() < 0.7:
        blurred = {point: dict.fromkeys(range(3), 0.0) for point in rng.sample(range(1, 26), rng.choice([0, 0, 8]))}
        return events.Seen(observation_of(result, game.player, own=blurred) if rng.random() < 0.9 else None)
    if (boards := table.referee.status.boards_wanted) and rng.random() < 0.4:
        return events.BoardSetUp(rng.choice(boards))
    if rng.random() < 0.7:
        return Press(seat, rng.choices(list(Gesture), [10, 3, 2, 2, 0.3])[0])
    return rng.choice(
        [
            *(
                kind(side)
                for kind in (events.Double, events.Take, events.Beaver, events.Pass, events.Accept, events.Refuse)
            ),
            *(events.Roll(side, dice), events.Done(), events.Seen(None), events.Thrown(dice), events.Tick()),
            *(events.Enter(result.id, force=rng.random() < 0.5), events.Undo(rng.choice([seat, None]))),
            *(events.Answer(rng.random() < 0.5), events.Pause(rng.random() < 0.3), events.Phrase(seat, "luck")),
            *(events.Resign(side, rng.randint(0, 3)), events.Edit(played_into(rng.randrange(9), 70).id, side)),
            events.NewMatch(Terms(**any_terms(rng))) if rng.random() < 0.1 else events.Tick(),
        ]
    )


def step_forward(table):
    """What two willing players would do next, with the buttons and the checkers alone."""
    status, game = table.referee.status, table.game
    if status.boards_wanted:
        return events.BoardSetUp(status.boards_wanted[0])
    if status.is_unseen and status.phase in (Phase.OPENING, Phase.BEFORE_ROLL, Phase.MOVING):
        return events.Glanced(observation_of(game.board.turned), Orientation())
    if status.phase in (Phase.LOOKING, Phase.OBSTRUCTED):
        dice = game.dice or (*game.shown, (6, 5))[0]
        return events.Seen(observation_of(game.position.legal_plays(dice)[0].result, game.player))
    holds = (Phase.DOUBLED, Phase.RESIGNING, Phase.CONSENT)
    return Press(status.active_seat, Gesture.MAIN_HOLD if status.phase in holds else Gesture.MAIN_TAP)


@pytest.mark.parametrize("seed", range(12))
def test_random_events(seed):
    rng = random.Random(seed)
    table = ScriptedGame(seed=seed, **any_terms(rng))
    replayed, stored = Match.of([]), 0
    for step in range(400):
        table.now += rng.choice([0, 500, 3_000, 20_000])
        assert all(sentence(each) for each in table.send(any_event(rng, table)))
        for fact in table.facts[stored:]:
            replayed = replayed.after(load_fact(json.loads(json.dumps(dump_fact(fact)))))
        stored = len(table.facts)
        assert replayed == table.match
        if step % 50 == 49:
            assert {each.finding for each in audit(table.match)} <= {Finding.VERIFIED, Finding.SECRET}
            if table.match.games:
                reports = check_match(parse_mat(write_mat(table.match)))
                assert [each.points for each in reports] == [table.match.points(index) for index in range(len(reports))]
            for _ in range(12):
                table.send(step_forward(table))
            assert any(dump_fact(fact)["fact"] == "played" for fact in table.facts[stored:]), table.phase
