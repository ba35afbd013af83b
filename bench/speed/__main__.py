"""Installs the peers, measures them and glovebox, and writes the tables and the chart."""

import argparse
import os
from importlib.metadata import version
from pathlib import Path

import glovebox
from bench import page, product
from bench.speed import alone, chart, peers, report, scripts, web_peers
from bench.speed.apps import APPS
from bench.speed.race import race
from bench.speed.results import Results
from bench.tokens import count_tokens
from testbed import Desktop


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="turns of each contestant on an app")
    parser.add_argument("--page", type=Path, default=page.PAGE, help="the page to write into")
    options = parser.parse_args()
    load = os.getloadavg()[0]
    peers.install()
    web_peers.install()
    count_tokens("")  # Fails now, and not minutes in, if the tokenizer can't be had.

    results = Results()
    with product.own_home(), Desktop() as desktop:
        for app in APPS:
            race(desktop, app, options.rounds, results)
        for measure in scripts.MEASURES:
            measure(desktop, options.rounds, results.alone)
        alone.measure_start_up(desktop, results.alone)
        alone.measure_growth(desktop, options.rounds, results.alone)

    versions = ", ".join(package.replace("==", " ") for package in peers.PACKAGES)
    versions += f", Playwright {version('playwright')}, {web_peers.MCP_PACKAGE}"
    sizes = ", ".join(f"{app.lower()} {nodes:,}" for app, nodes in results.nodes.items())
    text = (
        f"Measured on {page.machine()}, with a load average of {load:.1f} at the start.\n"
        f"glovebox {glovebox.__version__}, {versions}. Rounds: {options.rounds}.\n"
        f"Visible nodes, a sheet's cells aside: {sizes}.\n\n{report.markdown(results)}"
    )
    print(text)
    page.write_section(options.page, "speed", text)
    options.page.with_name("benchmarks.svg").write_text(chart.svg(results))


if __name__ == "__main__":
    main()
