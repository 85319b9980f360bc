"""Reads and writes picture files."""

import warnings
from io import BytesIO
from math import inf
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from pi_companion.arrays import Picture
from pi_companion.errors import InputError
from pi_companion.pictures import FRAME_SIDE_PIXELS, from_jpeg, shrunk, size_of

MAX_MEGAPIXELS = 70
MAX_MEGABYTES = 100
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF", "HEIF")

register_heif_opener()


def load_picture(file: Path) -> Picture:
    """Upright and in colour, however it was stored."""
    return _load(file, inf)[0]


def load_frame(file: Path) -> tuple[Picture, tuple[int, int]]:
    """The picture at no more than a camera frame's size, and the size that it has in the file."""
    picture, stored_side = _load(file, FRAME_SIDE_PIXELS)
    width, height = (round(each * stored_side / max(picture.shape[:2])) for each in size_of(picture))
    return shrunk(picture, FRAME_SIDE_PIXELS), (width, height)


def _load(file: Path, needed_side: float) -> tuple[Picture, int]:
    """With the longer side that it has in the file."""
    too_large = InputError(
        f"{file} is over {MAX_MEGAPIXELS} megapixels or {MAX_MEGABYTES} MB. Save a copy of about 2 megapixels."
    )
    try:
        if file.stat().st_size > MAX_MEGABYTES * 1e6:
            raise too_large
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            if image.format == "JPEG" and image.mode != "CMYK":
                # OpenCV takes half of Pillow's time, and every frame of a replay comes this way.
                return from_jpeg(file.read_bytes(), max(image.size) / needed_side), max(image.size)
            ImageOps.exif_transpose(image, in_place=True)
            # Pillow clips 16-bit grey to white instead of scaling it.
            levels = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if image.mode[0] == "I" else image
            return cv2.cvtColor(np.asarray(levels.convert("RGB")), cv2.COLOR_RGB2BGR), max(image.size)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError(
            f"{file} is not a picture that can be read, or is cut off. "
            "Give a JPEG, PNG, HEIC, AVIF, WebP, BMP or TIFF file."
        ) from None
    except (OSError, EOFError, RuntimeError, SyntaxError, ValueError) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot open {file}: {cause}. Check the path.") from None
        raise InputError(f"{file} is cut off or damaged. Copy it again, or take a new picture.") from None


def encode_picture(picture: Picture, file: Path) -> bytes:
    """The picture in the format that the file's name asks for."""
    content = BytesIO()
    try:
        kind = Image.registered_extensions()[file.suffix.lower()]
        Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).save(content, kind)
    except (ValueError, KeyError, OSError):
        raise InputError(f"Cannot tell a picture format from the name {file}. End it in .jpg or .png.") from None
    return content.getvalue()


def save_picture(picture: Picture, file: Path) -> None:
    try:
        file.write_bytes(encode_picture(picture, file))
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror or error}. Choose another place.") from None
