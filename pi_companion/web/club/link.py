"""A board's own page: choosing a broker, confirming the club's next match, and calling the director."""

from collections.abc import Callable

from msgspec import to_builtins
from starlette.routing import Route

from pi_companion.club.board_link import BoardLink
from pi_companion.club.protocol import Help
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.value import Json, Value
from pi_companion.web.part import Part, posted


class _Broker(Value):
    broker: str | None


class _Start(Value):
    id: str


class _Call(Value):
    on: bool


class ClubLink(Part):
    """The board's link to a broker. The page is never told the password."""

    name = "club_link"
    script = "club/link.js"

    def __init__(self, link: BoardLink, save_settings: Callable[[Json], None]) -> None:
        self._link, self._save_settings = link, save_settings
        link.changed = lambda: self.changed()

    def routes(self) -> list[Route]:
        return [
            posted("/broker", _Broker, self._choose_broker),
            posted("/club-match", _Start, self._start),
            posted("/call-director", _Call, lambda form: self._link.call_director(on=form.on)),
        ]

    def state(self) -> Json:
        link, address = self._link, self._link.address
        return {
            "link": link.link,
            "keeps_breaking": link.keeps_breaking,
            "broker": address and {"host": address.host, "port": address.port, "board": address.board},
            "offer": to_builtins(link.offer),
            "called": link.help is Help.CALLED,
        }

    def _choose_broker(self, form: _Broker) -> None:
        self._link.connect(None if form.broker is None else BrokerAddress.parse(form.broker))
        self._save_settings({"broker": form.broker and form.broker.strip()})

    def _start(self, form: _Start) -> None:
        if (offer := self._link.offer) is None or offer.id != form.id:
            raise InputError(_("The club has changed this table's next match. Look again."))
        self._link.start_offered_match()
