"""Runs a benchmark's items in turn, or with `--pool N` on a `DesktopPool`."""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from typing import TypeVar

from bench import product

Item = TypeVar("Item")
Value = TypeVar("Value")


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument("--pool", type=int, metavar="N", help="run N at once, on Ray")


def each(function: Callable[[Item], Value], items: Sequence[Item], pool: int | None) -> list[Value]:
    """`function` makes an ordinary desktop, so the pool's private one never starts."""
    if pool is None:
        with product.own_home():
            return list(map(function, items))
    from glovebox.ray import DesktopPool

    with DesktopPool(pool) as desktops:
        results = desktops.map(lambda _, item: function(item), items, retries=1)
    if broken := next((result for result in results if result.error), None):
        raise RuntimeError(f"{broken.item} couldn't be run: {broken.error}")
    return [result.value for result in results]
