"""Settings, layouts and saved boards, as people save them."""

import pytest

from pi_companion.errors import InputError
from pi_companion.storage.layouts import layout_files, load_layout
from pi_companion.storage.saved_boards import board_file, load_board
from pi_companion.storage.settings import Settings, load_settings


@pytest.fixture
def settings_from(home):
    def load(content):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings()

    return load


def test_no_settings_file_means_the_defaults():
    assert load_settings() == Settings()


@pytest.mark.parametrize("text", ["[pins]\nred = 4\n", "\ufeff[pins]\r\n\tred=4 # moved\r\n\r\n", 'pins.red = "GPIO4"'])
def test_settings_as_editors_save_them(settings_from, text):
    assert settings_from(text).pins.red == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("camra = 'usb'", "Did you mean 'camera'"),
        ("[pins]\ngren = 4", "'pins.gren' is not a known key. Did you mean 'green'"),
        ("[pins]\nred = 40", "'pins.red' cannot be 40"),
        ("[pins]\nred = true", "'pins.red' cannot be True"),
        ("[pins]\nred = 17", "Pin 17 is given to green and red"),
        ("camera = usb", "not valid TOML.*line 1"),
        ("camera =\xa0'usb'", "line 1.*A no-break space is there"),
        ("camera = \u201cusb\u201d", "A left double quotation mark is there"),
        ("length = 7", r"belongs in \[match\]"),
        ("[match]\nmaner = 'strict'", "Did you mean 'manner'"),
        ("[match]\ncamera = 'usb'", "belongs at the top"),
        ("[page]\nlength = 7", r"belongs in \[match\]"),
        ("[match]\ncube = True", "in small letters"),
        ("[match]\nlength = 7\nlength = 5\n", "given twice"),
        ("[match]\ndelay_seconds = 1,5\n", "decimal point"),
        ('camera = "C:\\Users\\game.mp4"\n', "single quotes"),
        ("version = 2", "Upgrade"),
        ("version = 0", r"It must be 1\."),
        ("camera = 'usb'".encode("utf-16"), "Save it as UTF-8"),
        ("#" * 70_000, "over 64 KB"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_a_wrong_setting_is_named(settings_from, content, cause):
    with pytest.raises(InputError, match=cause):
        settings_from(content)


def test_the_built_in_layouts_load():
    surfaces = {name: load_layout(name).surface for name in layout_files()}
    assert surfaces.pop("classic") == "triangles"
    assert list(surfaces.values()) == ["grid"] * 5


def test_users_can_add_a_layout(home):
    (home / "layouts").mkdir(parents=True)
    (home / "layouts/Wide.toml").write_text('surface = "grid"\nrows = 11\nbar_width = 1')
    assert load_layout("wide").rows == 11
    with pytest.raises(InputError, match=r"classic.*wide"):
        load_layout("wode")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('surface = "grid"', "needs both rows and bar_width"),
        ('surface = "grid"\nrows = 10\nbar_width = 0', "add a bar zone"),
        ('surfase = "grid"', "Did you mean 'surface'"),
        ('surface = "triangles"\nbar = [{x = [1, 0], y = [0, 1]}]', r"\[low, high\]"),
        ('surface = "triangles"\nbar = [{x = [0, 1], y = [0, 1], z = 1}]', "Use one of: x, y"),
    ],
)
def test_a_wrong_layout_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_layout(str(tmp_path / "mine.toml"))


def test_a_board_saved_in_format_1_opens():
    board_file("kitchen").parent.mkdir(parents=True)
    board_file("kitchen").write_text(
        '{"version": 1, "corners": [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]], "layout": {"version": 1, '
        '"description": "", "surface": "grid", "rows": 10, "bar_width": 2.0, "overhang": 0, "bar": [], "trays": []}}'
    )
    board = load_board("kitchen")
    assert (board.layout.bar_width, board.corners[2]) == (2, (0.9, 0.9))


@pytest.mark.parametrize("name", ["../escape", "a/b", "", ".hidden", "x" * 61])
def test_a_boards_name_cannot_leave_its_folder(name):
    with pytest.raises(InputError, match="cannot name a board"):
        board_file(name)


@pytest.mark.parametrize(
    ("name", "load", "limit"),
    [("settings.toml", load_settings, "64 KB"), ("boards/big.json", lambda: load_board("big"), "16 MB")],
)
def test_a_huge_file_is_refused_unread(home, name, load, limit):
    (home / "boards").mkdir(parents=True)
    with (home / name).open("wb") as stream:
        stream.truncate(10**10)
    with pytest.raises(InputError, match=limit):
        load()
