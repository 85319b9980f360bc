from pathlib import Path

from machine import FIRST_ROLL, PROJECT, roll, run, said, until

BOOT_FILE = Path("/boot/firmware/pi-companion.toml")


def test_installing_again_keeps_the_match_and_the_settings_on_the_card():
    BOOT_FILE.write_text(edited := BOOT_FILE.read_text().replace('# language = "fi"', 'language = "fi"'))
    run(PROJECT / "systemd/install.sh")
    assert BOOT_FILE.read_text() == edited
    assert until(roll) == FIRST_ROLL.read_text()
    assert "heittää" in said()
    assert "unfinished" in run("pi-companion", "matches", "list")
