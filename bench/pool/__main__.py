"""What one desktop of a `DesktopPool` costs in time and memory, and from that what 1,000 need."""

import argparse
import os
import statistics

from bench import page
from bench.pool.cost import measure
from glovebox.ray import DesktopPool


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.pool", description=__doc__)
    parser.add_argument("--items", type=int, default=10)
    with DesktopPool(1) as pool:
        results = pool.map(measure, range(parser.parse_args().items))
    if error := next((result.error for result in results if result.error), None):
        raise RuntimeError(error)
    samples = [it.value | {"The whole item, with its clean-up (s)": it.seconds} for it in results]
    medians = {name: statistics.median(it[name] for it in samples) for name in samples[0]}
    rows = [[name, f"{value:.{0 if 'MB' in name else 2}f}"] for name, value in medians.items()]
    memory = sum(value for name, value in medians.items() if "MB" in name)
    rows.append(["1,000 such desktops, by multiplication (GB)", f"{memory:.0f}"])
    load = f"with a load average of {os.getloadavg()[0]:.1f}"
    text = f"Medians of {len(samples)} items on {page.machine()}, {load}."
    text += f"\n\n{page.table(['Measure', 'Median'], rows)}"
    print(text)
    page.write_section(page.PAGE.with_name("pool.md"), "cost", text)


if __name__ == "__main__":
    main()
