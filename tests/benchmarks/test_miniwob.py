"""A sample of the MiniWoB++ scripts earns each page's full reward."""

import pytest

from bench.miniwob import pages
from bench.miniwob.run import BROWSERS, SCRIPTS, player

SAMPLE = ["buy-ticket", "click-menu", "copy-paste", "drag-items", "enter-date"]
SAMPLE += ["order-food", "use-autocomplete"]


def test_each_script_is_for_a_task_of_the_suite():
    assert len(SCRIPTS) >= 60
    assert set(SCRIPTS) <= {page.stem for page in pages.folder().glob("miniwob/*.html")}


@pytest.mark.wide
@pytest.mark.linux
@pytest.mark.parametrize("browser", BROWSERS)
def test_a_sample_passes(home, browser):
    with player(browser) as opened:
        for task in SAMPLE:
            episode = opened.play(task, seed=1)
            assert episode.passed, f"{task} gave {episode.reward}:\n{episode.result.text}"
