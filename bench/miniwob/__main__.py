"""Runs a script for each MiniWoB++ task in each browser, and counts the full rewards."""

import argparse
import sys
from collections.abc import Sequence
from itertools import product

from bench import page, spread
from bench.miniwob.run import BROWSERS, SCRIPTS, Episode, needs_image, player

_HEADER = [
    "Browser",
    "Tasks",
    "Episodes",
    "Passed",
    "Passed with an image",
    "Threw",
    "Failed silently",
]


def _play(share: tuple[str, Sequence[str], int]) -> list[Episode]:
    browser, tasks, seeds = share
    episodes = []
    with player(browser) as opened:
        for task, seed in product(tasks, range(1, seeds + 1)):
            episode = opened.play(task, seed)
            verdict = "passed" if episode.passed else f"reward {episode.reward}"
            print(f"{browser} {task} {seed}: {verdict}", file=sys.stderr)
            if not episode.passed:
                print(episode.result.text, file=sys.stderr)
            episodes.append(episode)
    return episodes


def _row(browser: str, episodes: Sequence[Episode]) -> list[object]:
    passed = [episode for episode in episodes if episode.passed]
    silent = sum(episode.failed_silently for episode in episodes)
    tasks = {episode.task for episode in episodes}
    with_image = sum(needs_image(episode.task) for episode in passed)
    threw = len(episodes) - len(passed) - silent
    return [BROWSERS[browser], len(tasks), len(episodes), len(passed), with_image, threw, silent]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.miniwob", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="by default, all with a script")
    parser.add_argument("--browser", choices=BROWSERS, help="by default, all")
    parser.add_argument("--seeds", type=int, default=3, help="episodes of each task")
    parser.add_argument("--publish", action="store_true", help="write docs/benchmarks.md's table")
    spread.add_option(parser)
    options = parser.parse_args()
    if unknown := [task for task in options.tasks if task not in SCRIPTS]:
        parser.error(f"there is no script for {', '.join(unknown)}")
    tasks = options.tasks or list(SCRIPTS)
    played: dict[str, list[Episode]] = {
        browser: [] for browser in ([options.browser] if options.browser else BROWSERS)
    }
    # A browser takes longer to start than an episode to play, so each plays a share of the tasks.
    count = min(options.pool or 1, len(tasks))
    shares = [(it, tasks[first::count], options.seeds) for it in played for first in range(count)]
    for share, episodes in zip(shares, spread.each(_play, shares, options.pool), strict=True):
        played[share[0]] += episodes
    rows = [_row(browser, episodes) for browser, episodes in played.items()]
    at_once = f", with {options.pool} browsers at once" if options.pool else ""
    text = f"One run on {page.machine()}{at_once}.\n\n{page.table(_HEADER, rows)}"
    print(text)
    if options.publish:
        page.write_section(page.PAGE, "miniwob", text)
    sys.exit(not all(episode.passed for episodes in played.values() for episode in episodes))


if __name__ == "__main__":
    main()
