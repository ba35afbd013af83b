"""Runs a script for each MiniWoB++ task in each browser, and counts the full rewards."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from bench import page, product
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


def _play(browser: str, tasks: Sequence[str], seeds: int) -> Iterator[Episode]:
    with player(browser) as opened:
        for task in tasks:
            for seed in range(1, seeds + 1):
                episode = opened.play(task, seed)
                verdict = "passed" if episode.passed else f"reward {episode.reward}"
                print(f"{browser} {task} {seed}: {verdict}", file=sys.stderr)
                if not episode.passed:
                    print(episode.result.text, file=sys.stderr)
                yield episode


def _row(browser: str, episodes: Sequence[Episode]) -> list[object]:
    passed = [episode for episode in episodes if episode.passed]
    silent = sum(episode.failed_silently for episode in episodes)
    tasks = {episode.task for episode in episodes}
    with_image = sum(needs_image(episode.task) for episode in passed)
    threw = len(episodes) - len(passed) - silent
    return [browser.title(), len(tasks), len(episodes), len(passed), with_image, threw, silent]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.miniwob", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="by default, all with a script")
    parser.add_argument("--browser", choices=BROWSERS, help="by default, both")
    parser.add_argument("--seeds", type=int, default=3, help="episodes of each task")
    options = parser.parse_args()
    if unknown := [task for task in options.tasks if task not in SCRIPTS]:
        parser.error(f"there is no script for {', '.join(unknown)}")
    with product.own_home():
        played = {
            browser: list(_play(browser, options.tasks or list(SCRIPTS), options.seeds))
            for browser in ([options.browser] if options.browser else BROWSERS)
        }
    print(f"One run on {page.machine()}.\n")
    print(page.table(_HEADER, [_row(browser, episodes) for browser, episodes in played.items()]))
    sys.exit(not all(episode.passed for episodes in played.values() for episode in episodes))


if __name__ == "__main__":
    main()
