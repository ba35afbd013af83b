"""The witness for native windows: plain Tesseract. It shares no code with glovebox's own OCR."""

import io
import os
import re
import subprocess

from PIL import Image, ImageChops, ImageOps, ImageStat

from bench.survey.visit import Box, Word

SCALE = 2
# Out of 100. Below this, most of what Tesseract gives for a window is icons and borders.
MIN_CONFIDENCE = 85
# It is unsure of a menu's `Ctrl+S`, which is in no dictionary.
MIN_CHORD_CONFIDENCE = 30


def gray(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png)).convert("L")


def read_words(png: bytes) -> list[Word]:
    image = gray(png)
    if ImageStat.Stat(image).median[0] < 128:
        image = ImageOps.invert(image)
    page = io.BytesIO()
    size = (image.width * SCALE, image.height * SCALE)
    image.resize(size, Image.Resampling.BICUBIC).save(page, "PPM")
    # Sauvola's threshold is local, so it keeps the gray text of disabled controls.
    options = "--psm 11 --dpi 200 -c thresholding_method=2 -c thresholding_kfactor=0.15 tsv"
    table = subprocess.run(
        ["tesseract", "stdin", "stdout", *options.split()],
        input=page.getvalue(),
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        capture_output=True,
        check=True,
    ).stdout.decode()
    words = []
    for line in table.splitlines()[1:]:
        *_, x, y, width, height, confidence, text = line.split("\t")
        is_chord = re.match(r"(?i)(alt|ctr[il]|shift)\+", text)
        if float(confidence) >= (MIN_CHORD_CONFIDENCE if is_chord else MIN_CONFIDENCE):
            box = (int(x) // SCALE, int(y) // SCALE, int(width) // SCALE, int(height) // SCALE)
            words.append(Word(text, box))
    return words


def look_alike(one: bytes, other: bytes) -> bool:
    """True if they differ by no more than a caret or a spinner does."""
    first, second = gray(one), gray(other)
    if first.size != second.size:
        return False
    return sum(ImageChops.difference(first, second).histogram()[16:]) < 300


def is_blank(image: Image.Image, box: Box) -> bool:
    x, y, width, height = box
    darkest, lightest = ImageStat.Stat(image.crop((x, y, x + width, y + height))).extrema[0]
    return lightest - darkest < 8


def shows_something(png: bytes, frame: dict[str, int]) -> bool:
    image, box = gray(png), (frame["x"], frame["y"], frame["width"], frame["height"])
    is_inside = 0 <= box[0] <= image.width - box[2] and 0 <= box[1] <= image.height - box[3]
    return is_inside and not is_blank(image, box)
