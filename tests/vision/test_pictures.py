import numpy as np
import pytest
from PIL import Image

from pi_companion.errors import InputError
from pi_companion.vision.picture_files import load_frame, load_picture

RAMP = np.add.outer(np.arange(40) * 2, np.arange(60) * 2).astype(np.uint8)
UPRIGHT = Image.fromarray(np.dstack([RAMP, RAMP // 2, 255 - RAMP]))


@pytest.mark.parametrize("name", ["phone.jpg", "phone.heic", "phone.avif"])
def test_a_phones_rotation_is_undone(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    UPRIGHT.rotate(90, expand=True).save(tmp_path / name, exif=exif.tobytes(), quality=95)
    assert np.abs(load_picture(tmp_path / name)[..., 2].astype(int) - RAMP).mean() < 3


@pytest.mark.parametrize(
    "image",
    [
        UPRIGHT.convert("RGBA"),
        Image.fromarray(RAMP),
        Image.fromarray(RAMP).convert("LA"),
        Image.fromarray(RAMP * np.uint16(257)),
    ],
    ids=["alpha", "grey", "grey with alpha", "16-bit grey"],
)
def test_other_kinds_of_pixel_become_plain_colour(tmp_path, image):
    image.save(tmp_path / "board.png")
    picture = load_picture(tmp_path / "board.png")
    assert picture.shape == (40, 60, 3)
    assert np.array_equal(picture[..., 2], RAMP)


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "avif"])
def test_a_cut_off_file_is_refused(tmp_path, suffix):
    file = tmp_path / f"board.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(255, size=(99, 99, 3), dtype=np.uint8)).save(file)
    file.write_bytes(file.read_bytes()[:3000])
    with pytest.raises(InputError, match="cut off"):
        load_picture(file)


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    Image.new("1", (10_000, 10_000)).save(tmp_path / "huge.png")
    (tmp_path / "huge.png").write_bytes((tmp_path / "huge.png").read_bytes()[:200])
    with pytest.raises(InputError, match="megapixels"):
        load_picture(tmp_path / "huge.png")


def test_a_large_photograph_comes_as_a_frame_with_its_own_size(tmp_path):
    UPRIGHT.resize((4000, 3000)).save(tmp_path / "large.jpg")
    picture, size = load_frame(tmp_path / "large.jpg")
    assert (picture.shape, size) == ((1200, 1600, 3), (4000, 3000))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as stream:
        stream.truncate(10**10)
    with pytest.raises(InputError, match="100 MB"):
        load_picture(tmp_path / "huge.jpg")
