"""A referee and a real coach, with no camera."""

from pi_companion.coach.table import TableCoach
from pi_companion.language.wording import sentence
from pi_companion.match.terms import Seat
from pi_companion.messages import events
from pi_companion.messages.coaching import Consult
from pi_companion.messages.notices import CoachNews
from tests.referee.scripted_game import ScriptedGame


class CoachedGame(ScriptedGame):
    """The coach answers at once, unless it is `slow`. Then it does so on `hear_coach`."""

    def __init__(self, *rolls, **terms):
        self.slow, self.news, self._reply, self._consulted = False, [], [], 0
        self.coach = TableCoach(self._reply.append)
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
        while self._reply:
            reply = self._reply.pop(0)
            if isinstance(reply, CoachNews):
                self.news.append(reply.message)
            elif reply.holds(self.referee.status):
                assert all(sentence(each) for each in reply.advice)
                heard += [*reply.advice, *(self.send(reply.event) if reply.event else ())]
        return heard

    def set_up(self):
        return self.send(events.BoardSetUp(self.referee.status.first_board))

    def side_tap(self, seat=Seat.A):
        return self.press(seat, events.Gesture.SIDE_TAP)


def kinds(heard):
    return [type(each) for each in heard]
