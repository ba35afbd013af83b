"""How long an app goes on getting input after the person presses Escape in mid-action (Linux).

It prints the median and the worst of all tries, from the key press to the app's last logged event.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from testbed import wait_until
from testbed.stage import Stage

_QUIET_SECONDS = 1.0


def delay_seconds(stage: Stage, code: str) -> float:
    stage.probe.mark()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(stage.session.run, code)
        wait_until(lambda: len(stage.probe.events()) > 10, "the action to be under way")
        # xdotool reads the clock itself, so that its own start isn't counted.
        clock = ["exec", "--sync", "--args", "2", "date", "+%s.%N"]
        pressed = float(stage.person.xdotool(*clock, "key", "Escape"))
        if "The person pressed Escape" not in (text := running.result().text):
            raise RuntimeError(f"Escape didn't stop the script: {text}")
    log: Path = stage.probe.log
    wait_until(lambda: time.time() - log.stat().st_mtime > _QUIET_SECONDS, "the input to end")
    return max(0.0, log.stat().st_mtime - pressed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=10)
    tries = parser.parse_args().tries
    print("| Toolkit | Action | Median, ms | Worst, ms |\n|---|---|---|---|")
    for toolkit in ("gtk3", "tk"):
        with tempfile.TemporaryDirectory() as folder, Stage(toolkit, Path(folder)) as stage:
            ends = [stage.probe.point("pad", 10, 10), stage.probe.point("pad", 290, 120)]
            actions = {
                "typeText": "await app.typeText('Ab字é '.repeat(19000))",
                "drag": f"await app.drag({ends[0]}, {ends[1]}, {{via: {ends * 450}}})",
            }
            stage.clear("text")
            for action, code in actions.items():
                delays = [delay_seconds(stage, code) * 1000 for _ in range(tries)]
                median, worst = statistics.median(delays), max(delays)
                print(f"| {toolkit} | `{action}` | {median:.0f} | {worst:.0f} |", flush=True)


if __name__ == "__main__":
    main()
