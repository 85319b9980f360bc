"""One MQTT client, which connects in the background and keeps trying."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from pi_companion.storage.broker_address import BrokerAddress

KEEP_ALIVE_SECONDS = 15
MAX_RETRY_SECONDS = 4
SESSION_SECONDS = 24 * 3600
FAREWELL_SECONDS = 1.0
BRIEF_SECONDS = 10.0
BRIEF_CONNECTIONS = 2
"""Two clients with one ID keep throwing each other off, and Mosquitto gives no reason. So many in a row suggest it."""

log = logging.getLogger(__name__)


class Link(StrEnum):
    """How things stand with the broker."""

    NONE = "none"
    CONNECTING = "connecting"
    CONNECTED = "connected"
    REFUSED = "refused"


class Connection:
    """A connection to a broker. Its callbacks run on a thread of its own."""

    def __init__(
        self,
        address: BrokerAddress,
        client_id: str,
        subscriptions: dict[str, int],
        *,
        on_change: Callable[[Link], None],
        on_message: Callable[[str, bytes], None],
        on_delivered: Callable[[int], None] = lambda number: None,
        will: tuple[str, bytes] | None = None,
    ) -> None:
        """`subscriptions` has each topic's QoS. `will` is published and retained when this client goes, in any way."""
        self.link = Link.CONNECTING
        self._connected_at, self._brief_connections = 0.0, 0
        self._address, self._subscriptions, self._on_change, self._will = address, subscriptions, on_change, will
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id, protocol=MQTTv5)
        # A callback's failure must not end the client's thread.
        client.suppress_exceptions = True
        client.reconnect_delay_set(1, MAX_RETRY_SECONDS)
        client.username_pw_set(address.user, address.password)
        if address.tls:
            client.tls_set()
        if will:
            client.will_set(*will, qos=1, retain=True)
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answered(reason)
        client.on_disconnect = lambda *_: self._lost()
        client.on_message = lambda _client, _data, message: _deliver(message, on_message)
        client.on_publish = lambda _client, _data, number, reason, _: (
            None if reason.is_failure else on_delivered(number)
        )

    @property
    def keeps_breaking(self) -> bool:
        """Whether the latest connections were all brief, as when another client has the same ID."""
        return self._brief_connections >= BRIEF_CONNECTIONS and self._is_recent()

    def open(self) -> None:
        # The broker holds messages of QoS 1 for as long as the session lasts.
        properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        properties.SessionExpiryInterval = SESSION_SECONDS
        host, port = self._address.host, self._address.port
        self._client.connect_async(host, port, KEEP_ALIVE_SECONDS, clean_start=False, properties=properties)
        self._client.loop_start()

    def publish(self, topic: str, payload: bytes, *, qos: int, retain: bool) -> int:
        """Returns the number that `on_delivered` will get. A message of QoS 1 waits while the broker is away."""
        return self._client.publish(topic, payload, qos, retain).mid

    def close(self) -> None:
        """It does not wait for the client's thread, which may be stuck on a host that does not answer."""
        if self._will and self.link is Link.CONNECTED:
            with suppress(RuntimeError):
                self._client.publish(*self._will, qos=1, retain=True).wait_for_publish(FAREWELL_SECONDS)
        client = self._client
        client.on_connect = lambda *_: self._hang_up()
        client.on_disconnect = client.on_message = client.on_publish = None
        self._hang_up()

    def _is_recent(self) -> bool:
        return time.monotonic() < self._connected_at + BRIEF_SECONDS

    def _hang_up(self) -> None:
        self._client.disconnect()

    def _answered(self, reason: ReasonCode) -> None:
        if not reason.is_failure:
            self._connected_at = time.monotonic()
            self._client.subscribe(list(self._subscriptions.items()))
            self._change(Link.CONNECTED)
        elif self.link is not Link.REFUSED:
            log.warning("The broker at %r refuses: %s. Check the user and the password.", self._address, reason)
            self._change(Link.REFUSED)

    def _lost(self) -> None:
        if self.link is Link.CONNECTED:
            self._brief_connections = self._brief_connections + 1 if self._is_recent() else 0
            if not self.keeps_breaking:
                log.warning("The broker at %r is away. Results wait until it is back.", self._address)
            elif self._brief_connections == BRIEF_CONNECTIONS:
                log.warning("The connection to %r keeps breaking. Is the same line in use elsewhere?", self._address)
            self._change(Link.CONNECTING)

    def _change(self, link: Link) -> None:
        self.link = link
        self._on_change(link)


def _deliver(message: MQTTMessage, on_message: Callable[[str, bytes], None]) -> None:
    try:
        on_message(message.topic, bytes(message.payload))
    except Exception:
        log.exception("A message on %.80r could not be handled.", message.topic)
