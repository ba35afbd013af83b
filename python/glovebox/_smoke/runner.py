"""Running steps, and judging each."""

import re
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from glovebox._smoke.clients import Run
from glovebox._smoke.steps import Step

_SAVE_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    step: Step
    seconds: float
    output: str
    fault: str | None


async def run_steps(run_script: Run, plan: Sequence[Step]) -> AsyncIterator[Outcome]:
    for step in plan:
        started = time.monotonic()
        succeeded, output = await run_script(step.code)
        fault = _fault(step, output) if succeeded else "The script failed"
        yield Outcome(step, time.monotonic() - started, output, fault)


def took_foreground(output: str) -> bool:
    return "to the front" in output


def _fault(step: Step, output: str) -> str | None:
    if not re.search(step.prints, output):
        return "It printed something else"
    if step.in_background and took_foreground(output):
        return "It needed the foreground"
    deadline = time.monotonic() + _SAVE_SECONDS
    while step.saves and step.saves[1] not in step.saves[0].read_text("utf-8", "replace"):
        if time.monotonic() > deadline:
            return "The file lacks the change"
        time.sleep(0.05)
    return None
