from pathlib import Path

from machine import PROJECT, run, unit


def test_uninstalling_leaves_only_the_matches_and_settings():
    for _ in range(2):
        run(PROJECT / "systemd/install.sh", "--uninstall")
    assert unit("LoadState") == "not-found"
    left = run("find", "/etc", "/opt", "/usr/local/bin", "/var/lib", "/boot", "-name", "*pi-companion*").split()
    assert sorted(left) == ["/boot/firmware/pi-companion.toml", "/var/lib/pi-companion"]
    assert list(Path("/var/lib/pi-companion").glob("journal*"))
    assert "pi-companion" not in Path("/etc/passwd").read_text()
