"""Where the page listens, and the names that it answers to."""

import errno
import socket
from ipaddress import ip_address

import psutil
from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.language import N_
from pi_companion.messages.notices import DeviceNews
from pi_companion.storage.settings import PageSettings
from pi_companion.value import Value

HTTP_PORT, HTTPS_PORT = 80, 443
LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8150
CONTAINER_NETWORKS = ("docker", "br-", "veth", "virbr", "podman", "cni", "lxc", "lxd")
"""Network interfaces whose names begin so cannot be reached from outside this machine."""
WIRELESS, WIRED = "wl", ("eth", "en")
PAGE_MOVED = N_("The page is not at its usual address.")


def listen(settings: PageSettings) -> socket.socket:
    """If the usual port is taken, and no other was asked for, any free one serves."""
    host = LOOPBACK if settings.host is None else settings.host
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    port = USUAL_PORT if settings.port is None else settings.port
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE and settings.port is None:
            return listen(replace(settings, port=0))
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"The page cannot listen on {host!r:.60}, port {port}: {cause}. Give another --host or --port."
        ) from None
    # Each connection inherits this. Without it, the body of an answer waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_securely(settings: PageSettings, page_port: int) -> socket.socket:
    """The HTTPS listener for a phone that is to be the camera. It takes the port after the page's, or any other."""
    wanted = replace(settings, host=EVERY_ADDRESS if settings.host is None else settings.host)
    try:
        return listen(replace(wanted, port=HTTPS_PORT if page_port == HTTP_PORT else (page_port + 1) % 2**16))
    except InputError:
        return listen(replace(wanted, port=0))


class Addresses(Value):
    """The addresses of a page that is listening."""

    bound: str
    port: int
    further_names: tuple[str, ...] = ()
    is_secure: bool = False

    @property
    def on_network(self) -> bool:
        return not ip_address(self.bound).is_loopback

    @property
    def urls(self) -> list[str]:
        """The best first: a name outlasts the numbers that a router hands out, but not every phone knows it."""
        hosts = (
            [*self.further_names, _local_name(), *_own_ips()] if ip_address(self.bound).is_unspecified else [self.bound]
        )
        return [self._url(host) for host in hosts]

    @property
    def code_url(self) -> str:
        """The address for a QR code. Many Android phones cannot look up a .local name, so numbers come first."""
        own = _own_ips() if ip_address(self.bound).is_unspecified else []
        return self._url(own[0]) if own else self.urls[0]

    def answers_to(self, host: str) -> bool:
        """Any other name may be a stranger's, pointed here to get round the browser's rules."""
        try:
            return ip_address(host).is_loopback or self.on_network
        except ValueError:
            own = (socket.gethostname(), _local_name()) if self.on_network else ()
            return host.removesuffix(".") in map(str.lower, ("localhost", *own, *self.further_names))

    def _url(self, host: str) -> str:
        scheme, usual_port = ("https", HTTPS_PORT) if self.is_secure else ("http", HTTP_PORT)
        port = "" if self.port == usual_port else f":{self.port}"
        return f"{scheme}://[{host}]{port}/" if ":" in host else f"{scheme}://{host}{port}/"


def _local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local".lower()


def _own_ips() -> list[str]:
    """The addresses of this machine, with the one that a phone is likeliest to reach first."""
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in connected and not name.startswith(CONTAINER_NETWORKS)
    ]
    found.sort(
        key=lambda each: (each[1].is_link_local, not each[0].startswith(WIRELESS), not each[0].startswith(WIRED))
    )
    return [str(address) for _, address in found if not address.is_loopback]


def listen_anywhere(settings: PageSettings) -> tuple[socket.socket, DeviceNews | None]:
    """A device with no keyboard cannot be given another port, so it takes one, and tells the players which and why."""
    try:
        return listen(settings), None
    except InputError as error:
        try:
            listener = listen(replace(settings, port=None))
        except InputError:
            listener = listen(PageSettings())
        bound, port = listener.getsockname()[:2]
        address = Addresses(bound, port, settings.names).urls[0]
        return listener, DeviceNews(PAGE_MOVED, working=False, detail=f"{address} {error}")
