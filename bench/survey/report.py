"""The survey's table, and the findings behind each of its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from bench import page
from bench.survey.score import Score, score_visits
from bench.survey.visit import Visit
from bench.tokens import count_tokens

TARGET_OVERALL, TARGET_EACH = 0.98, 0.90
WORST_PAGES = 5


@dataclass
class Row:
    name: str
    toolkit: str
    visits: list[Visit]
    is_pages: bool = False

    @cached_property
    def scores(self) -> list[Score]:
        return score_visits(self.visits)

    @property
    def share(self) -> float:
        return _share(self.scores)

    @property
    def not_shown(self) -> int:
        return sum(len(score.not_shown) for score in self.scores)

    @property
    def failed(self) -> list[str]:
        return [visit.name for visit in self.visits if visit.failure]

    def findings(self) -> str:
        lines = []
        for visit, score in zip(self.visits, self.scores, strict=True):
            kinds = {
                "failed": visit.failure,
                f"lacks, of {score.words} words": " ".join(score.missing),
                "has by OCR alone": " ".join(
                    term for term in score.missing_from_tree if term not in score.missing
                ),
                "has in a fold alone": " ".join(
                    term for term in score.missing_without_folds if term not in score.missing
                ),
                "lists what isn't shown": "; ".join(score.not_shown),
                "doesn't mark as offscreen": " ".join(map(str, visit.scrolled)),
                "has no name for": ", ".join(score.unnamed),
            }
            lines += [f"{visit.name} {kind}: {text}\n" for kind, text in kinds.items() if text]
        return "".join(lines)

    def summary(self) -> str:
        failed = f", failed: {' '.join(self.failed)}" if self.failed else ""
        return f"{self.name}: {self.share:.1%} of the words, {self.not_shown} not shown{failed}"


def _share(
    scores: list[Score], lacks: Callable[[Score], list[str]] = lambda it: it.missing
) -> float:
    words = sum(score.words for score in scores)
    missing = sum(len(lacks(it)) for it in scores)
    return (words - missing) / words if words else 0


def missed_targets(rows: list[Row]) -> list[str]:
    groups = {
        "apps": [it for it in rows if not it.is_pages],
        "pages": [it for it in rows if it.is_pages],
    }
    missed = [
        f"The {name} are under {TARGET_OVERALL:.0%}."
        for name, group in groups.items()
        if group and _share(_scores(group)) < TARGET_OVERALL
    ]
    kinds = {
        f"under {TARGET_EACH:.0%}": [row for row in rows if row.share < TARGET_EACH],
        "with elements that aren't shown": [row for row in rows if row.not_shown],
        "with a visit that failed": [row for row in rows if row.failed],
    }
    return missed + [
        f"Rows {kind}: {len(its)} of {len(rows)}." for kind, its in kinds.items() if its
    ]


def _scores(rows: list[Row]) -> list[Score]:
    return [score for row in rows for score in row.scores]


def _counts(scores: list[Score]) -> list[object]:
    return [
        f"{sum(score.words for score in scores):,}",
        f"{_share(scores):.1%}",
        f"{_share(scores, lambda it: it.missing_without_folds):.1%}",
        f"{_share(scores, lambda it: it.missing_from_tree):.1%}",
        sum(len(score.not_shown) for score in scores),
        sum(len(score.unnamed) for score in scores),
    ]


def _costs(row: Row) -> list[str]:
    read = [visit for visit in row.visits if visit.read]
    tokens, seconds = [count_tokens(it.read) for it in read], [it.seconds for it in read]
    if row.is_pages and read:
        return [f"{median(tokens):,.0f}", f"{median(seconds):.1f}"]
    return [" / ".join(f"{it:,}" for it in tokens), " / ".join(f"{it:.1f}" for it in seconds)]


def _worst_pages(row: Row) -> str:
    scored = zip(row.visits, row.scores, strict=True)
    ranked = sorted((_share([score]), visit.name) for visit, score in scored)
    worst = [f"`{name}` {share:.0%}" for share, name in ranked[:WORST_PAGES] if share < 1]
    return f"The worst pages in {row.toolkit}: {', '.join(worst) or 'none lacks a word'}."


def markdown(rows: list[Row]) -> str:
    counts = ["Words", "In the read", "With no fold", "In the tree", "Not shown", "No name"]
    apps, browsers = [it for it in rows if not it.is_pages], [it for it in rows if it.is_pages]
    totals = [[f"{len(apps)} apps", *_counts(_scores(apps))]] if apps else []
    totals += [[f"{len(it.visits)} pages in {it.toolkit}", *_counts(it.scores)] for it in browsers]
    lines = [
        [
            row.name + (f" (failed: {', '.join(row.failed[:3])})" if row.failed else ""),
            row.toolkit,
            *_counts(row.scores),
            *_costs(row),
        ]
        for row in sorted(rows, key=lambda row: (row.share, -row.not_shown))
    ]
    missed = missed_targets(rows)
    return "\n\n".join(
        [
            f"One run on {page.machine()}.",
            page.table(["", *counts], totals),
            f"**Missed:** {' '.join(missed)}" if missed else "All targets are met.",
            *map(_worst_pages, browsers),
            page.table(["App, worst first", "Toolkit", *counts, "Tokens", "Seconds"], lines),
        ]
    )
