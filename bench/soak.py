"""Many steps in one session of `glovebox run`: memory, open files and threads must stay flat.

It runs on a private desktop of its own (Linux). Each step's output is checked. The first fifth of
the steps warm up, and the exit status is 1 if the daemon or the helper grew after that.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import psutil

from bench import product
from testbed import Cli
from testbed.processes import DAEMON, HELPER, the_process

SAMPLES = 10
# What an allocator's own drift comes to. Over 8,000 steps, a leak of 400 bytes a step exceeds it.
ALLOWED_GROWTH_KB = 3000


class Usage(NamedTuple):
    resident_kb: int
    open_files: int
    threads: int


def steps() -> Iterator[tuple[str, str]]:
    """Each script, with what it must print. Elements come and go, and bindings are replaced."""
    for number in count(1000):
        yield f'await calc.typeText("{number}+")', f"{number}+"
        yield 'await calc.click({role: "button", name: /^7/})', f"{number}+7"
        yield 'await calc.pressKey("Return")', f'"{number + 7}"'
        yield "await calc.getAXState({disableDiffing: true, frames: true})", f'"{number + 7}"'
        yield "const buttons = await calc.findAll({role: 'button'}); buttons.length > 15", "true"
        yield "await calc.getScreenshot()", "Image: "
        yield "await calc.click(987654321)", "987654321"
        yield f"class Step {{ n = {number} }}; await sleep(1); new Step().n", str(number)
        yield 'await calc.pressKey("Escape")', "~"
        # This clears the history, which would otherwise make the tree grow.
        yield 'await calc.pressKey("ctrl+Escape")', "\n-"


def run(code: str) -> str:
    return str(Cli().run(code, "--desktop", "private", status=None))


def usage_of(pid: int) -> Usage:
    """The least of a few looks, since the threads of a call end just after it."""
    process, looks = psutil.Process(pid), []
    for _ in range(5):
        time.sleep(0.05)
        looks.append((process.memory_info().rss // 1024, process.num_fds(), process.num_threads()))
    return Usage(*map(min, *looks))


def soak(home: str, total: int) -> list[str]:
    """Prints a table, and gives what grew."""
    print(run('const calc = await gb.getApp("Calculator")').partition("\n")[0])
    pids = {"daemon": the_process(home, DAEMON), "helper": the_process(home, HELPER)}
    history: dict[str, list[Usage]] = {name: [] for name in pids}
    print(f"{'steps':>6}", *(f"{name + ' kB':>11} files threads" for name in pids))
    for done, (code, wanted) in enumerate(islice(steps(), total), 1):
        if wanted not in (output := run(code)):
            sys.exit(f"Step {done}, {code}, should print {wanted!r}. It printed:\n{output}")
        if done % (total // SAMPLES) == 0:
            for name, pid in pids.items():
                history[name].append(usage_of(pid))
            cells = ("{:11} {:5} {:7}".format(*usages[-1]) for usages in history.values())
            print(f"{done:6}", *cells, flush=True)
    return [
        f"The {name}'s {measure} grew from {warm} to {last}."
        for name, usages in history.items()
        for measure, warm, last, allowed in zip(
            Usage._fields, usages[1], usages[-1], (ALLOWED_GROWTH_KB, 0, 0), strict=True
        )
        if last > warm + allowed
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.soak", description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000, help="a multiple of 100")
    total = parser.parse_args().steps
    if total < 100 or total % 100:
        parser.error("--steps must be a multiple of 100")
    with product.own_home() as home:
        grown = soak(home, total)
    print("\n".join(grown) or "Flat.")
    return 1 if grown else 0


if __name__ == "__main__":
    sys.exit(main())
