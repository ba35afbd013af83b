"""Measures how much glovebox prints for a change, a web page and a window, and writes the tables.

A run with --only, --clicks or --url only prints them. The exit status is 1 if a target is missed.
docs/benchmarks.md has the method.
"""

import argparse
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

from bench import page, product
from bench.reads import changes, report, sizes, web

CLICKS = 60


def _changes(options: argparse.Namespace) -> report.Part:
    count = options.clicks or CLICKS
    at_urls = ((url, changes.at_url(url, count)) for url in options.url)
    subjects = {}
    for name, clicks in at_urls if options.url else changes.usual_subjects(count):
        subjects[name] = clicks
        log = "\n".join(f"{number} {it.log()}" for number, it in enumerate(clicks, 1))
        reads = {f"before-{number:03}": it.before for number, it in enumerate(clicks, 1)}
        _keep(options, "changes", name, {"clicks": log} | reads)
    return report.changes(subjects)


def _pages(options: argparse.Namespace) -> report.Part:
    reads = {}
    with web.serve_app() as screens:
        for name, url in ({url: url for url in options.url} or screens).items():
            reads[name] = sizes.read_page(url)
            _keep(options, "pages", name, {"read": reads[name].read, "text": reads[name].text})
    return report.pages(reads)


def _windows(options: argparse.Namespace) -> report.Part:
    reads = {}
    for name, app in sizes.WINDOWS.items():
        reads[name] = sizes.read_window(app)
        _keep(options, "windows", name, {"read": reads[name]})
    return report.windows(reads)


# Pages come before changes, whose clicks may alter what a server holds.
PARTS = {"pages": _pages, "changes": _changes, "windows": _windows}


def _keep(options: argparse.Namespace, part: str, subject: str, texts: dict[str, str]) -> None:
    print(f"{part}: {subject}", file=sys.stderr, flush=True)
    if options.keep:
        folder = Path(options.keep, part, re.sub(r"\W+", "-", subject.lower()).strip("-"))
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / f"{name}.txt").write_text(text + "\n")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.reads", description=__doc__)
    add = parser.add_argument
    add("--only", choices=PARTS, help="only this part")
    add("--clicks", type=int, metavar="N", help=f"for each subject; {CLICKS} by default")
    add("--url", action="append", default=[], help="this page instead; may be repeated")
    add("--keep", type=Path, metavar="FOLDER", help="save each click's output and each read there")
    add("--page", type=Path, default=page.PAGE, help="the page to write into")
    options = parser.parse_args()
    if options.clicks is not None and options.clicks < 1:
        parser.error("--clicks must be 1 or more")
    # The browsers are set up to resolve no other host.
    if any(
        urlsplit(it).scheme != "http" or urlsplit(it).hostname != "127.0.0.1" for it in options.url
    ):
        parser.error("--url must be on http://127.0.0.1")
    if options.url and options.only == "windows":
        parser.error("--url has no part in windows")
    return options


def main() -> int:
    options = parse_options()
    names = [it for it in PARTS if it != "windows" or not options.url]
    with product.own_home():
        parts = [PARTS[name](options) for name in ([options.only] if options.only else names)]
    text = "\n\n".join([f"One run on {page.machine()}.", *(part.text for part in parts)])
    print(text)
    if not (options.only or options.clicks or options.url):
        page.write_section(options.page, "reads", text)
    return 0 if all(part.is_met for part in parts) else 1


if __name__ == "__main__":
    sys.exit(main())
