"""A referee with no camera: boards are read perfectly, and dice are as the test says or else seeded."""

import itertools
import random

from pi_companion.match.cube import why_not_double
from pi_companion.match.facts import Fact
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import events, requests
from pi_companion.messages.announcements import Announcement
from pi_companion.messages.events import Gesture, Press
from pi_companion.messages.status import Phase
from pi_companion.referee.referee import Referee
from pi_companion.rules import Fault
from pi_companion.session.dice_source import FairDice
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.strategy import play_score
from tests.tracking.observations import observation_of


class ScriptedGame:
    """A referee with no camera. `rolls` are the first electronic throws, and the rest are seeded."""

    def __init__(self, *rolls, seed=0, **terms):
        self.referee, self.rolls, self.facts, self.requests, self.now = Referee(), list(rolls), [], [], 0
        counter = itertools.count()
        self.dice = FairDice(draw=lambda: f"{seed}-{next(counter)}")
        self.send(events.NewMatch(Terms(**terms)))

    @property
    def game(self):
        return self.referee.status.game

    @property
    def match(self):
        return self.referee.status.match

    @property
    def phase(self):
        return self.referee.status.phase

    def send(self, event):
        """Returns what was announced."""
        effects = self.referee.handle(event, self.now)
        self.facts += [each for each in effects if isinstance(each, Fact)]
        self.requests += [each for each in effects if isinstance(each, requests.Request)]
        heard = [each for each in effects if isinstance(each, Announcement)]
        for request in effects:
            if isinstance(request, requests.Throw) and self.rolls:
                heard += self.send(events.Thrown(self.rolls.pop(0)))
            elif isinstance(request, requests.DiceRequest):
                heard += self.send(self.dice.answer(request))
        return heard

    def press(self, seat, gesture=Gesture.MAIN_TAP):
        return self.send(Press(seat, gesture))

    def begin(self, light=Seat.A):
        return self.send(events.BoardSetUp(self.referee.status.first_board)) + self.press(light)

    def show(self, result, **unclear):
        mover = self.game.player
        self.press(self.game.seat(mover))
        return self.send(events.Seen(observation_of(result, mover, **unclear)))

    def play(self, text, **unclear):
        return self.show(self.game.position.play(text).result, **unclear)

    def roll(self):
        return self.press(self.game.seat(self.game.player))

    def resign(self, side, level=1):
        return self.send(events.Resign(side, level)) + self.send(events.Accept(side.other))


def played_match(seed, *, mishaps=0.0, doubling=0.03, **terms):
    """A whole match, with doubles and resignations. `mishaps` is the chance of an edit or a condoned play each turn."""
    rng, table = random.Random(seed), ScriptedGame(seed=seed, **terms)
    while not table.match.winner and (terms.get("length") or len(table.match.games) < 4 or table.match.in_play):
        game, luck = table.game, rng.random()
        if table.phase in (Phase.SETTING_UP, Phase.GAME_OVER):
            table.begin(rng.choice(list(Seat)))
        elif table.phase is Phase.DOUBLED:
            answers = [events.Take, events.Take, events.Pass]
            if table.match.terms.beavers:
                answers.append(events.Beaver)
            table.send(rng.choice(answers)(game.player.other))
        elif luck < 0.006 and game.turns:
            table.resign(rng.choice([game.player, game.player.other]), rng.randint(1, 3))
        elif table.phase is Phase.BEFORE_ROLL:
            if luck < doubling and game.cube.value < 4 and not why_not_double(table.match, game.player):
                table.send(events.Double(game.player))
            elif rng.random() < mishaps:
                table.send(events.Edit(game.position.turned.id, rng.choice([game.player, game.player.other])))
            else:
                table.roll()
        elif rng.random() < mishaps and (board := break_rule(game.position, game.dice, rng.choice(list(Fault)), rng)):
            table.send(events.Enter(board.id, force=True))
        else:
            table.send(events.Enter(max(game.position.legal_plays(game.dice), key=play_score).result.id))
    return table
