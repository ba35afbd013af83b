"""The speed benchmark counts only right answers, and judges targets by its own figures."""

from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from bench import page
from bench.speed import chart, race, report
from bench.speed.apps import Calculator
from bench.speed.contestant import Contestant, Failed, Sample
from bench.speed.ours import Glovebox
from bench.speed.plain import Pyatspi
from bench.speed.results import FLOOR, MCP_FLOOR, OURS, TIMES, Measure, Results

pytestmark = pytest.mark.linux


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setattr(race, "count_tokens", len)
    monkeypatch.setattr(race, "_MOST_REPEATS", 2)


def results_with(measure, **samples):
    results = Results(nodes={"App": 1})
    results.rows[measure, "App"].samples = samples
    return results


def summary_line(results, measure):
    lines = report.markdown(results).splitlines()
    return next(line for line in lines if line.startswith(f"| {measure.title} |"))


@pytest.mark.wide
def test_a_race_on_the_calculator_measures_each_contestant_and_the_floor(desktop, monkeypatch):
    monkeypatch.setattr(race, "CONTESTANTS", [Glovebox, Pyatspi])
    results = Results()
    race.race(desktop, Calculator, 1, results)
    assert not results.failures
    for measure in TIMES:
        assert results.rows[measure, "Calculator"].samples.keys() - {MCP_FLOOR} == {
            OURS,
            "pyatspi",
            FLOOR,
        }
    assert "pyatspi" in "".join(ElementTree.fromstring(chart.svg(results)).itertext())


@pytest.mark.parametrize(
    ("read", "step", "counted"),
    [('"Top"', '"2"', []), ('"Top" "End"', '"1"', [Measure.FIRST_READ, Measure.READ_AGAIN])],
    ids=["partial read", "stale step"],
)
def test_a_wrong_answer_has_no_time(read, step, counted):
    class Hasty(Contestant):
        name = "hasty"

        def _start(self, stack):
            pass

        def first_read(self):
            return Sample(read, 0.001)

        def step(self, effect):
            return Sample(step, 0.001)

    app = SimpleNamespace(name="App", landmarks=["Top", "End"], effects=lambda: iter("123"))
    results = Results()
    with pytest.raises(Failed):
        race.take_turn(Hasty, app, results)
    assert [m for m in TIMES if results.rows[m, "App"].median("hasty")] == counted


@pytest.mark.parametrize(("ours", "ending"), [(1, "10.0× | met |"), (1.001, "9.9× | **missed** |")])
def test_a_target_is_judged_against_the_best_peers_median(ours, ending):
    results = results_with(Measure.STEP, glovebox=[ours], slow=[90], quick=[1, 10, 70])
    results.rows[Measure.STEP, "App"].add(FLOOR, 0.5)
    assert summary_line(results, Measure.STEP).endswith(ending)


@pytest.mark.parametrize(
    ("ours", "ending"), [('"7" "Ship 1"', "| met |"), ('"7" "Ship 12"', "** |")]
)
def test_a_shorter_read_that_lacks_a_control_misses_its_target(ours, ending):
    results = results_with(Measure.FIRST_READ_TOKENS, glovebox=[1], peer=[100])
    peers = '[1] button "7 7"\n[2] push button "Ship 1"'
    results.first_reads = {("App", OURS): ours, ("App", "peer"): peers}
    assert summary_line(results, Measure.FIRST_READ_TOKENS).endswith(ending)


def test_writing_one_section_keeps_the_rest_of_the_page(tmp_path):
    copy = tmp_path / "benchmarks.md"
    copy.write_text(page.PAGE.read_text())
    for section, text in [("speed", "first run"), ("tasks", "task run"), ("speed", "second run")]:
        page.write_section(copy, section, text)
    written = copy.read_text()
    assert "first run" not in written
    assert written.index("second run") < written.index("## Tasks") < written.index("task run")
