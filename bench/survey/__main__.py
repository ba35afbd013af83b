"""Reads real apps and pages, and holds each read against the pixels or the DOM.

The exit status is 1 if a target is missed. docs/survey.md has the method.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import ROOT, page, product
from bench.survey import apps, report, visit
from bench.survey.native import survey_app
from bench.survey.pages import page_names, survey_pages

PAGE = ROOT / "docs/survey.md"
APPS = {app.name: app for app in apps.APPS}
BROWSERS = {
    "miniwob-chromium": ("Chromium", apps.chromium),
    "miniwob-devtools": ("DevTools", apps.devtools),
    "miniwob-firefox": ("Firefox", apps.firefox),
}
TOOLKITS = {name: app.toolkit for name, app in APPS.items()}
TOOLKITS |= {name: toolkit for name, (toolkit, _) in BROWSERS.items()}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.survey", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"apps or toolkits, of: {', '.join(TOOLKITS)}")
    add("--pages", nargs="+", metavar="PAGE", help="only these pages of MiniWoB++")
    add("--keep", type=Path, metavar="FOLDER", help="save reads, screenshots and findings there")
    add("--resume", action="store_true", help="visit only the apps that the folder doesn't have")
    add("--publish", type=Path, nargs="?", const=PAGE, help="write the table into docs/survey.md")
    options = parser.parse_args()
    asked = {name.lower() for name in options.names}
    if unknown := asked - {it.lower() for pair in TOOLKITS.items() for it in pair}:
        parser.error(f"no app or toolkit is named {', '.join(sorted(unknown))}")
    if options.pages and (unknown := set(options.pages) - set(page_names())):
        parser.error(f"no page is named {', '.join(sorted(unknown))}")
    if options.resume and not options.keep:
        parser.error("--resume needs --keep")
    options.names = [it for it in TOOLKITS if not asked or asked & {it, TOOLKITS[it].lower()}]
    return options


def survey(name: str, options: argparse.Namespace, folder: Path) -> report.Row:
    visits = visit.load(folder) if options.resume else None
    if visits is None:
        if name in APPS:
            visits = survey_app(APPS[name])
        else:
            visits = survey_pages(BROWSERS[name][1], options.pages or page_names())
        visit.save(visits, folder)
    row = report.Row(name, TOOLKITS[name], visits, is_pages=name in BROWSERS)
    (folder / "findings.txt").write_text(row.findings())
    print(row.summary(), file=sys.stderr, flush=True)
    return row


def main() -> int:
    options = parse_options()
    with product.own_home(), tempfile.TemporaryDirectory() as scratch:
        rows = [survey(it, options, Path(options.keep or scratch, it)) for it in options.names]
    text = report.markdown(rows)
    print(text)
    if options.publish:
        page.write_section(options.publish, "survey", text)
    return 1 if report.missed_targets(rows) else 0


if __name__ == "__main__":
    sys.exit(main())
