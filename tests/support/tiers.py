"""Which cases of a test are in the core that `make test` runs."""

import pytest


def wide_except(core, cases):
    """`cases` as parameters, all marked `wide` but the one that equals `core`."""
    assert core in cases
    return [pytest.param(case, marks=[] if case == core else pytest.mark.wide) for case in cases]
