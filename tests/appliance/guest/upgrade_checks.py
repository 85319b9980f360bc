import ssl
from pathlib import Path
from urllib.request import urlopen

from machine import FIRST_ROLL, PROJECT, roll, run, said, until

BOOT_FILE = Path("/boot/firmware/pi-companion.toml")


def test_installing_again_keeps_the_match_and_the_settings_on_the_card():
    edited = BOOT_FILE.read_text().replace('# language = "fi"', 'language = "fi"')
    BOOT_FILE.write_text(edited)
    run(PROJECT / "systemd/install.sh")
    assert BOOT_FILE.read_text() == edited
    assert until(roll) == FIRST_ROLL.read_text()
    assert "heittää" in said()
    assert "unfinished" in run("pi-companion", "matches", "list")


def test_a_phone_as_the_camera_is_served_over_https_under_the_hardening():
    BOOT_FILE.write_text(BOOT_FILE.read_text().replace('language = "fi"', 'language = "fi"\ncamera = "phone"'))
    run("systemctl", "restart", "pi-companion")
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    assert b"<html" in urlopen("https://127.0.0.1/", context=context).read()
