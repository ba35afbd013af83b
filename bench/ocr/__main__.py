"""Measures OCR on windows whose text is known. docs/benchmarks.md has the method."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import glovebox
from bench import ROOT, product
from bench.ocr.score import Score
from bench.ocr.windows import HALVES, windows, words_of

SHOW = ROOT / "testbed/apps/known_text.py"
Words = list[tuple[str, bool]]
COLUMNS = ["Words", "Read exactly", "Wrong words", "Of those, not marked", "Right, but marked"]


def read_with_glovebox(app: glovebox.App) -> Words:
    phrases = app.find_all({"role": "text"})
    return [(word, "doubtful" in it.states) for it in phrases for word in it.name.split()]


def read_with_rapidocr(engine: Any, png: bytes) -> Words:
    found = engine(png, use_cls=False)
    lines = zip(found.txts or [], found.scores or [], strict=True)
    return [(word, sure < 0.9) for line, sure in lines for word in line.split()]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.ocr", description=__doc__)
    parser.add_argument("half", choices=HALVES)
    parser.add_argument("--rapidocr", action="store_true", help="also read with that package")
    parser.add_argument("--keep", type=Path, help="save each window's picture and mistakes here")
    options = parser.parse_args()
    readers: dict[str, Callable[[glovebox.App, bytes], Words]] = {}
    readers["glovebox"] = lambda app, _: read_with_glovebox(app)
    if options.rapidocr:
        from rapidocr import RapidOCR

        engine = RapidOCR(params={"Global.log_level": "error"})
        readers["RapidOCR"] = lambda _, png: read_with_rapidocr(engine, png)
    scores = {it: Score() for it in readers}
    with product.own_home(), glovebox.Desktop() as desktop:
        for at, window in enumerate(windows(options.half)):
            app = desktop.launch(["/usr/bin/python3", SHOW, json.dumps(window)])
            png, notes = app.get_screenshot(), []
            for name, reader in readers.items():
                read, own = reader(app, png), Score()
                for score in own, scores[name]:
                    score.add(words_of(window), read)
                notes.append(f"{name} missed {own.missed}, gave {own.wrong} {own.unmarked_wrong}\n")
            if options.keep:
                options.keep.mkdir(exist_ok=True)
                (options.keep / f"{at:02}.png").write_bytes(png)
                (options.keep / f"{at:02}.txt").write_text("".join(notes))
            app.quit(force=True)
    print("", "", *COLUMNS, "", sep=" | ")
    for name, score in scores.items():
        print("", name, *score.cells(), "", sep=" | ")


main()
