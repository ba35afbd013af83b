"""The three tables, each held against its target."""

from dataclasses import dataclass

from bench import page
from bench.reads import lines
from bench.reads.clicks import Click
from bench.reads.sizes import PageRead
from bench.tokens import count_tokens

MOST_SMALL_CHANGE = 15
TARGET_LINES_PER_CHANGE = 1.2
TARGET_TOKENS_PER_TEXT = 1.5
TARGET_SHARE_OF_RELEASE = 0.5
# The characters that glovebox 0.2.0 printed, with LibreOffice 7.4 and Inkscape 1.2.
RELEASED_CHARACTERS = {"Writer": 3089, "Calc": 3082, "Impress": 3950, "Inkscape": 9728}


@dataclass
class Part:
    text: str
    is_met: bool


@dataclass
class Sums:
    clicks: int
    changed: int
    printed: int


def sums(clicks: list[Click], least: int, most: int) -> Sums:
    """Over the clicks that didn't throw, and changed that many lines."""
    counts = [(lines.changed(it.hunks), lines.printed(it.output)) for it in clicks if not it.threw]
    counts = [it for it in counts if least <= it[0] <= most]
    return Sums(len(counts), sum(it[0] for it in counts), sum(it[1] for it in counts))


def changes(subjects: dict[str, list[Click]]) -> Part:
    def row(name: str, clicks: list[Click]) -> list[object]:
        small, none = sums(clicks, 1, MOST_SMALL_CHANGE), sums(clicks, 0, 0)
        tokens = [count_tokens(it.output) for it in clicks if not it.threw]
        return [
            *(name, len(clicks), len(clicks) - len(tokens)),
            *(small.clicks, f"{small.changed:,}", f"{small.printed:,}"),
            _ratio(small.printed, small.changed),
            *(none.clicks, f"{none.printed:,}"),
            f"{sum(tokens) / len(tokens):,.0f}" if tokens else "-",
        ]

    every = [click for clicks in subjects.values() for click in clicks]
    header = ["Subject", "Clicks", "Threw", "Small changes", "Lines changed", "Lines printed"]
    header += ["Printed for each", "No change", "Lines printed for those", "Mean tokens a click"]
    rows = [row(*it) for it in [*subjects.items(), ("**Total**", every)]]
    small = sums(every, 1, MOST_SMALL_CHANGE)
    is_met = small.clicks > 0 and small.printed <= TARGET_LINES_PER_CHANGE * small.changed
    target = f"Lines printed for each line of a small change, at most {TARGET_LINES_PER_CHANGE}"
    return _part(target, is_met, page.table(header, rows))


def pages(reads: dict[str, PageRead]) -> Part:
    counts = [(name, count_tokens(it.read), count_tokens(it.text)) for name, it in reads.items()]
    read, text = sum(it[1] for it in counts), sum(it[2] for it in counts)
    rows = [
        [name, f"{one:,}", f"{other:,}", _ratio(one, other)]
        for name, one, other in [*counts, ("**Total**", read, text)]
    ]
    table = page.table(["Screen", "Tokens of the read", "Tokens of the text", "Ratio"], rows)
    target = f"Tokens of a page's read, at most {TARGET_TOKENS_PER_TEXT} times those of its text"
    return _part(target, read <= TARGET_TOKENS_PER_TEXT * text, table)


def windows(reads: dict[str, str]) -> Part:
    most = {name: int(RELEASED_CHARACTERS[name] * TARGET_SHARE_OF_RELEASE) for name in reads}
    met = {name: len(read) <= most[name] for name, read in reads.items()}
    rows = [
        [
            name,
            f"{len(read):,}",
            f"{RELEASED_CHARACTERS[name]:,}",
            f"{most[name]:,}",
            _verdict(met[name]),
        ]
        for name, read in reads.items()
    ]
    table = page.table(["App", "Characters", "In 0.2.0", "Target", ""], rows)
    target = f"Characters of a first read, at most {TARGET_SHARE_OF_RELEASE:.0%} of those in 0.2.0"
    return _part(target, all(met.values()), table)


def _part(target: str, is_met: bool, table: str) -> Part:
    return Part(f"{target}: {_verdict(is_met)}.\n\n{table}", is_met)


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def _ratio(one: int, other: int) -> str:
    return f"{one / other:.2f}" if other else "-"
