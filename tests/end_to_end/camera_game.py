"""Two players at a simulated table, whose pictures reach a running program through a real camera's path."""

import random

from pi_companion.rules import Position
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.looks import PICTURE_SIZE
from pi_companion.simulator.strategy import play_score
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.journal import Journal, journal_file
from pi_companion.storage.layouts import load_layout

VERDICT_PHASES = ("before_roll", "illegal", "question", "game_over")


class CameraGame:
    """The players throw their own dice. `show` gets each new picture, and returns once the camera has it."""

    def __init__(self, show, seed=11, size=PICTURE_SIZE):
        self.table, self._show = SimulatedTable(load_layout("classic"), seed, size), show
        self.position, self.player = Position.opening(), Side.LIGHT
        self.results = []
        self._rng = random.Random(seed)
        show(self.table.photograph())

    def begin(self, run):
        self.run = run
        run.in_phase("seating")
        run.tell(event="press", seat="a", gesture="main tap")
        run.in_phase("opening")

    def roll(self, dice=None):
        self.dice = dice or self._rng.choices(range(1, 7), k=2)
        self.run.tell(event="roll", player=self.player.value, dice=self.dice)
        self.run.in_phase("moving")

    def leave(self, result):
        self.table.arrange(seen_by_light(result, self.player.other))
        self._show(self.table.photograph())

    def move(self):
        self.play = max(self.position.legal_plays(self.dice), key=play_score)
        self.leave(self.play.result)

    def press_done(self, before=lambda: None):
        self._step = self.run.until()["table"]["step"]
        before()
        self.run.tell(event="press", seat="a" if self.player is Side.LIGHT else "b", gesture="main tap")

    def verdict(self):
        def is_given(parts):
            return parts["table"]["step"] > self._step and parts["table"]["phase"] in VERDICT_PHASES

        return self.run.until(is_given)["table"]["phase"]

    def is_accepted(self):
        """A question is answered by stating the play. An accusation fails the test."""
        if (phase := self.verdict()) == "question":
            self._step = self.run.until()["table"]["step"]
            self.run.tell(event="enter", position=self.play.result.id)
        assert self.verdict() in ("before_roll", "game_over"), self.run.output
        self.results.append(self.play.result)
        self.position, self.player = self.play.result, self.player.other
        return phase != "question"

    def play_to_the_end(self):
        """Gives the number of questions."""
        questions = 0
        while not self.position.points_lost:
            self.roll()
            self.move()
            self.press_done()
            questions += not self.is_accepted()
        return questions

    def recorded_results(self):
        journal = Journal(journal_file())
        try:
            return [turn.play.result for turn in journal.match(1).match.games[0].turns]
        finally:
            journal.close()
