"""Does each task with its reference script, and writes the table."""

import argparse
import sys
from pathlib import Path

from bench import page, spread
from bench.tasks import TASKS
from bench.tasks.scripted import reference, run_script
from bench.tasks.task import prepared
from bench.tokens import count_tokens


def _row(name: str) -> list[object]:
    with prepared(TASKS[name]) as task:
        script = reference(task)
        reply = run_script(task, script)
        fault = reply.text if reply.result.is_error else task.fault()
    print(f"{name}: {fault or 'done'}", file=sys.stderr)
    tokens = (f"{count_tokens(text):,}" for text in (script, reply.text))
    return [f"`{name}`", "**no**" if fault else "yes", 1, *tokens, f"{reply.seconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.tasks", description=__doc__)
    parser.add_argument("--page", type=Path, default=page.PAGE, help="the page to write into")
    parser.add_argument(
        "--task", choices=TASKS, action="append", help="only this; no page is written"
    )
    spread.add_option(parser)
    options = parser.parse_args()
    rows = spread.each(_row, options.task or list(TASKS), options.pool)
    header = ["Task", "Done", "Calls", "Tokens sent", "Tokens returned", "Seconds"]
    at_once = f", with {options.pool} tasks at once" if options.pool else ""
    text = f"One run on {page.machine()}{at_once}.\n\n{page.table(header, rows)}"
    print(text)
    if not options.task:
        page.write_section(options.page, "tasks", text)


if __name__ == "__main__":
    main()
