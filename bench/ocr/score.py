"""Holds the words that were read against those that a window shows."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Score:
    shown: int = 0
    missed: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    unmarked_wrong: list[str] = field(default_factory=list)
    marked_right: int = 0

    def add(self, shown: list[str], read: list[tuple[str, bool]]) -> None:
        """`read` has each word with whether it is marked as doubtful."""
        left = Counter(shown)
        for word, is_marked in sorted(read, key=lambda it: it[1]):
            if left[word]:
                left[word] -= 1
                self.marked_right += is_marked
            else:
                self.wrong.append(word)
                self.unmarked_wrong += [] if is_marked else [word]
        self.shown += len(shown)
        self.missed += left.elements()

    def cells(self) -> list[str]:
        right = self.shown - len(self.missed)
        counts = [len(self.wrong), len(self.unmarked_wrong), self.marked_right]
        return [f"{self.shown:,}", f"{right / self.shown:.1%}", *map(str, counts)]
