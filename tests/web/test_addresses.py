import socket
from types import SimpleNamespace

import psutil
import pytest

from pi_companion.web.server.addresses import Addresses

DOCKER = {"docker0": "172.17.0.1", "br-5f2a": "172.18.0.1"}


@pytest.mark.parametrize(
    ("cards", "unplugged", "best"),
    [
        ({"wlan0": "192.168.1.20"} | DOCKER, "", "192.168.1.20"),
        (DOCKER | {"tailscale0": "100.64.0.3", "eth0": "192.168.1.21", "tun0": "10.8.0.2"}, "", "192.168.1.21"),
        ({"eth0": "192.168.1.21", "wlan0": "10.42.0.1"}, "", "10.42.0.1"),
        ({"eth0": "192.168.1.21", "wlan0": "10.42.0.1"}, "wlan0", "192.168.1.21"),
        ({"wlan0": "169.254.3.4", "eth0": "192.168.1.21"}, "", "192.168.1.21"),
        (DOCKER, "", "pi.local"),
    ],
)
def test_the_qr_code_names_an_address_that_phones_can_reach(monkeypatch, cards, unplugged, best):
    cards = {"lo": "127.0.0.1"} | cards
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    states = {name: SimpleNamespace(isup=name != unplugged) for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "gethostname", lambda: "pi")
    page = Addresses("0.0.0.0", 80)
    assert page.code_url == f"http://{best}/"
    assert not any("172." in url for url in page.urls)
