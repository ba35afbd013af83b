"""The windows: a title, rows of widgets, and a look. The two halves share no font and no seed."""

import random
from itertools import product
from typing import Any

HALVES: dict[str, dict[str, Any]] = {
    "tuning": {
        "fonts": ["DejaVu Sans", "Nimbus Roman", "Nimbus Sans Narrow", "DejaVu Sans Mono"],
        "words": "Night Revenue Orders Shift Weekly Billing Invoice Quality Region Upload Margin "
        "Pending Library Traffic Settings Account Delivery Filter Export Budget Light Volume",
        "buttons": "OK Cancel Yes No Apply Save Go Help Quit Add",
    },
    "held out": {
        "fonts": ["Nimbus Sans", "DejaVu Serif", "URW Gothic", "DejaVu Sans Condensed"],
        "words": "Flight Profit Tickets Draft Monthly Payroll Receipt Latency Country Backup Yield "
        "Overdue Gallery Storage Options Profile Shipping Search Import Target Height Signal",
        "buttons": "OK Close On Off Retry Open Up Next Undo Edit",
    },
}
# The ground, a card on it, text, faint text, and an accent.
THEMES = {
    "light": ["#f0f0f0", "#ffffff", "#000000", "#6b7280", "#2563eb"],
    "dark": ["#1e1e24", "#2d2f39", "#f2f2f2", "#9aa0ac", "#22c55e"],
}
PIXEL_SIZES = [11, 13, 16]


def figure(dice: random.Random) -> str:
    a, b, c = dice.randint(1, 9), dice.randint(10, 99), dice.randint(100, 999)
    forms = [f"${a}.{b % 10}M", f"{b}.{a}%", f"{a},{c}", f"-{b}.{c % 100:02}", f"{c}K", f"€{c}"]
    return dice.choice([*forms, f"{a}", f"+{b}%", f"{b % 24:02}:{c % 60:02}", f"{a}/{b}"])


def code(dice: random.Random, word: str) -> str:
    number = dice.randint(1000, 9999)
    forms = [f"{word[:3].upper()}-{number}", f"{word.lower()}.csv", f"v{number % 9}.{number % 13}"]
    return dice.choice([*forms, f"20{number % 30:02}-0{number % 9 + 1}-{number % 18 + 10}"])


def windows(half: str) -> list[dict[str, Any]]:
    """A widget is its kind and its texts."""
    fonts, made = HALVES[half]["fonts"], []
    words, buttons = (HALVES[half][it].split() for it in ("words", "buttons"))
    for at, (font, theme, toolkit) in enumerate(product(fonts, THEMES, ["tk", "gtk"])):
        for size in PIXEL_SIZES[at % 3], PIXEL_SIZES[(at + 1) % 3]:
            dice = random.Random(f"{half} {at} {size}")

            def phrase(count: int, dice: random.Random = dice) -> str:
                return " ".join(dice.sample(words, count)).capitalize()

            rows = [
                [["heading", phrase(2)], ["total", figure(dice)]],
                [["card", phrase(1), figure(dice)] for _ in range(4)],
                [
                    ["label", phrase(1) + ":"],
                    ["field", code(dice, phrase(1))],
                    ["check", phrase(2)],
                ],
                *(
                    [["cell", it] for it in (phrase(1), code(dice, phrase(1)), figure(dice))]
                    for _ in range(3)
                ),
                [["faint", phrase(5) + "."]],
                [["button", it] for it in ["OK", *dice.sample(buttons[1:], 2), phrase(1)]],
            ]
            look = {"font": font, "size": size, "theme": theme, "colours": THEMES[theme]}
            made.append({"toolkit": toolkit, "rows": rows, **look})
    return made


def words_of(window: dict[str, Any]) -> list[str]:
    texts = (text for row in window["rows"] for _, *own in row for text in own)
    return [word for text in texts for word in text.split()]
