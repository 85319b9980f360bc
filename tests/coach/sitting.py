"""A referee and a real coach, with no camera."""

from pi_companion.coach.table import TableCoach
from pi_companion.notices import CoachNews
from pi_companion.referee import events
from pi_companion.referee.coaching import Consult
from pi_companion.referee.terms import Seat
from pi_companion.wording import sentence
from tests.desk import Sitting


class CoachedSitting(Sitting):
    """The coach answers at once, unless it is `slow`. Then it does so on `hear_coach`."""

    def __init__(self, *rolls, **terms):
        self.slow, self.news, self._counsel, self._consulted = False, [], [], 0
        self.coach = TableCoach(self._counsel.append)
        super().__init__(*rolls, **terms)

    def send(self, event):
        heard = super().send(event)
        assert all(sentence(each) for each in heard)
        asked, self._consulted = self.requests[self._consulted :], len(self.requests)
        for request in asked:
            if isinstance(request, Consult):
                self.coach.consult(request, self.referee.status)
        return heard if self.slow else heard + self.hear_coach()

    def hear_coach(self):
        self.coach.finish()
        heard = []
        while self._counsel:
            counsel = self._counsel.pop(0)
            if isinstance(counsel, CoachNews):
                self.news.append(counsel.message)
            elif counsel.holds(self.referee.status):
                assert all(sentence(each) for each in counsel.advice)
                heard += [*counsel.advice, *(self.send(counsel.event) if counsel.event else ())]
        return heard

    def set_up(self):
        return self.send(events.BoardSetUp(self.referee.first_board))

    def side_tap(self, seat=Seat.A):
        return self.press(seat, events.Gesture.SIDE_TAP)


def kinds(heard):
    return [type(each) for each in heard]
