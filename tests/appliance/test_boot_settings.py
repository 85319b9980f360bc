import pytest

from pi_companion.appliance.boot_settings import usable_settings
from pi_companion.storage.settings import Settings, change_settings, load_settings, usual_settings_file
from tests.appliance.shipped import SYSTEMD

TEMPLATE = (SYSTEMD / "pi-companion.toml").read_text()


@pytest.fixture
def start(tmp_path):
    def with_card(content):
        (tmp_path / "card.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return usable_settings(tmp_path / "card.toml")

    return with_card


def test_the_shipped_file_changes_nothing_and_each_of_its_lines_works(start, tmp_path):
    assert usable_settings(tmp_path / "missing.toml") == (Settings(), None)
    assert start(TEMPLATE)[0] == Settings()
    lines = [line.removeprefix("# ") if " = " in line else line for line in TEMPLATE.splitlines()]
    settings, news = start("\ufeff" + "\r\n".join(lines))
    assert (settings.language, settings.layout, settings.match.names, news) == ("fi", "joompex", ("Ann", "Bob"), None)
    assert load_settings() == settings
    assert start(TEMPLATE)[0] == Settings()


def test_the_latest_change_wins_whether_on_the_card_or_the_page(start):
    start('language = "fi"')
    change_settings(usual_settings_file(), {"language": "hu", "match": {"length": 5}})
    settings, _ = start('language = "fi"\n[match]\nclock = true')
    assert (settings.language, settings.match.length, settings.match.clock) == ("hu", 5, True)
    settings, _ = start('language = "en"')
    assert (settings.language, settings.match.length, settings.match.clock) == ("en", 5, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("language = “hu”", "not valid TOML"),
        ('language = "hu"'.encode("utf-16"), "UTF-8"),
        ('langauge = "hu"', "Did you mean 'language'"),
        ('layout = "jumpex"', "No layout is called"),
        ('board = "attic"', "No board is saved"),
        ('camera = "webcam"', "no camera or file"),
        ("match = 7", "match"),
        ("[match]\nlength = 0\n[pins]\nred = 17", "Pin 17"),
    ],
)
def test_a_mistake_is_named_at_every_start_and_the_last_settings_stay(start, tmp_path, content, cause):
    good, _ = start('language = "fi"')
    for _ in range(2):
        settings, news = start(content)
        assert (settings, news.working) == (good, False)
        assert cause in news.detail
        assert str(tmp_path) not in news.detail


def test_ruined_settings_in_the_home_folder_give_the_defaults(start, home):
    home.mkdir()
    usual_settings_file().write_bytes(b"\0\xff")
    settings, news = start(TEMPLATE)
    assert (settings, news.working) == (Settings(), False)
