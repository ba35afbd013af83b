"""What a run measured."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from statistics import median

OURS = "glovebox"
OURS_WITHOUT_TIMERS = "glovebox, timers hidden"
MCP_FLOOR = "glovebox's MCP round trip"
FLOOR = "App's floor"


class Measure(Enum):
    """Its title, and how many times better than the best peer glovebox aims to be."""

    STEP = "A step", 10
    KNOWN_STEP = "A step with a known effect", 10
    FIRST_READ = "First full read", 3
    READ_AGAIN = "Reading again, nothing changed", 20
    STEP_TOKENS = "Tokens for a step", 10
    FIRST_READ_TOKENS = "Tokens for a first read", 2
    DEFINITION_TOKENS = "Tokens of tool definitions", 4

    def __init__(self, title: str, target: int) -> None:
        self.title = title
        self.target = target


TIMES = [Measure.STEP, Measure.KNOWN_STEP, Measure.FIRST_READ, Measure.READ_AGAIN]


@dataclass
class Row:
    """One measure on one app, by contestant."""

    samples: dict[str, list[float]] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)

    def add(self, name: str, value: float) -> None:
        self.samples.setdefault(name, []).append(value)

    def median(self, name: str) -> float | None:
        """None for a contestant that was wrong even once."""
        return median(self.samples[name]) if name in self.samples.keys() - self.failed else None

    def best_peer(self) -> str | None:
        peers = self.samples.keys() - self.failed - {OURS, OURS_WITHOUT_TIMERS, FLOOR, MCP_FLOOR}
        return min(sorted(peers), key=lambda name: median(self.samples[name]), default=None)

    def without(self, *names: str) -> "Row":
        return Row({k: v for k, v in self.samples.items() if k not in names}, self.failed)

    def is_near_floor(self) -> bool:
        """Whether glovebox takes at most three times the app's floor, and a round trip."""
        ours, floor, trip = map(self.median, [OURS, FLOOR, MCP_FLOOR])
        return bool(ours and floor and trip and ours <= 3 * floor + trip)

    def lead(self, name: str = OURS) -> float | None:
        """How many times better than the best peer."""
        ours, theirs = self.median(name), self.median(self.best_peer() or "")
        return theirs / ours if ours and theirs else None


@dataclass
class Results:
    rows: dict[tuple[Measure, str], Row] = field(default_factory=lambda: defaultdict(Row))
    failures: dict[tuple[str, str], str] = field(default_factory=dict)
    """The reason, by app and contestant."""
    first_reads: dict[tuple[str, str], str] = field(default_factory=dict)
    nodes: dict[str, int] = field(default_factory=dict)
    alone: Row = field(default_factory=Row)
    """What is measured of glovebox alone, by the names in `alone.py` and `scripts.py`."""
