"""Where the page listens, and the names that it answers to."""

import errno
import socket
from ipaddress import ip_address

from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.settings import Page
from pi_companion.value import Value

HTTP_PORT = 80
USUAL_PORT = 8150


def listen(settings: Page) -> socket.socket:
    """If the usual port is taken, and no other was asked for, any free one serves."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    port = USUAL_PORT if settings.port is None else settings.port
    try:
        return socket.create_server((settings.host, port), family=family)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE and settings.port is None:
            return listen(replace(settings, port=0))
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"The page cannot listen on {settings.host!r:.60}, port {port}: {cause}. Give another --host or --port."
        ) from None


class Addresses(Value):
    bound: str
    port: int
    further_names: tuple[str, ...] = ()

    @property
    def on_network(self) -> bool:
        return not ip_address(self.bound).is_loopback

    @property
    def urls(self) -> list[str]:
        """The best first: a name outlasts the numbers that a router hands out, but not every phone knows it."""
        hosts = (
            [*self.further_names, _local_name(), *_own_ips()] if ip_address(self.bound).is_unspecified else [self.bound]
        )
        port = "" if self.port == HTTP_PORT else f":{self.port}"
        return [f"http://[{host}]{port}/" if ":" in host else f"http://{host}{port}/" for host in hosts]

    def answers_to(self, host: str) -> bool:
        """Any other name may be a stranger's, pointed here to get round the browser's rules."""
        try:
            return ip_address(host).is_loopback or self.on_network
        except ValueError:
            own = (socket.gethostname(), _local_name()) if self.on_network else ()
            return host.removesuffix(".") in map(str.lower, ("localhost", *own, *self.further_names))


def _local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local".lower()


def _own_ips() -> list[str]:
    import psutil

    found = [each.address for card in psutil.net_if_addrs().values() for each in card if each.family == socket.AF_INET]
    return [address for address in found if not ip_address(address).is_loopback]
