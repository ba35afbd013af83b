"""The rows in which glovebox is measured against itself: start-up, growth and memory."""

import subprocess
import sys
import time
from functools import partial
from os import environ

import psutil

from bench import product
from bench.speed.apps import WebPage
from bench.speed.race import running
from bench.speed.results import Row
from testbed import Cli, Desktop
from testbed.cli import GLOVEBOX
from testbed.processes import DAEMON, HELPER, the_process

RUN, PYTHON = "run", "python"
SMALL, LARGE = 2_000, 20_000
_STARTS = 30


def measure_start_up(desktop: Desktop, row: Row) -> None:
    commands = {RUN: ([GLOVEBOX, "run", "1"], "1"), PYTHON: ([sys.executable, "-c", "pass"], "")}
    env = desktop.env | {"GLOVEBOX_DESKTOP": "current"}
    Cli().run("1", env=env)
    for _ in range(_STARTS):
        for name, (command, expected) in commands.items():
            started = time.perf_counter()
            done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True)
            row.add(name, time.perf_counter() - started)
            if done.returncode or done.stdout.decode().strip() != expected:
                row.failed.add(name)
    product.stop_all()


def measure_growth(desktop: Desktop, rounds: int, row: Row) -> None:
    """Adds `seconds N`, `resident N` and `added N` for a page of N nodes."""
    value = partial(Cli().value, env=desktop.env | {"GLOVEBOX_DESKTOP": "current"})
    for nodes in (SMALL, LARGE):
        with running(desktop, partial(WebPage, nodes=nodes)) as page:
            last = f"{{role: 'button', name: '{page.landmarks[-1]}'}}"
            attach = f"const app = await gb.getApp({page.pid})"
            # Until the page has loaded and Chromium has built its tree.
            product.allow_running_apps(desktop)
            value(f"{attach}; await app.waitFor({last}, {{timeout: 2e5}})", "--timeout", 240)
            # Chromium's cache holds only a page that was there before its first client, as the
            # small one may be and the large one isn't. A reload makes the two alike.
            reload = (
                f"await app.click({{role: 'button', name: '{page.button}'}});"
                "await app.waitFor('Counted 1 times', {timeout: 2e5}); await app.pressKey('F5');"
                "await app.waitFor('Counted 0 times', {timeout: 2e5});"
                f"await app.waitFor({last}, {{timeout: 2e5}})"
            )
            value(reload, "--timeout", 240)
            for _ in range(rounds):
                product.stop_all()
                value("await gb.listApps()")
                idle = _resident_megabytes()
                timed = f"const t = Date.now(); {attach}; await app.find({last}); Date.now() - t"
                row.add(f"seconds {nodes}", value(timed, "--timeout", 240) / 1000)
                resident = _resident_megabytes()
                row.add(f"resident {nodes}", resident)
                row.add(f"added {nodes}", resident - idle)
            product.stop_all()


def _resident_megabytes() -> float:
    pids = [the_process(environ["GLOVEBOX_HOME"], part) for part in (DAEMON, HELPER)]
    return sum(psutil.Process(pid).memory_info().rss for pid in pids) / 1e6
