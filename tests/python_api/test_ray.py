"""`glovebox.ray.DesktopPool`, on Ray nodes that listen on loopback and report nothing."""

import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import ray
from ray.cluster_utils import Cluster

import glovebox
from glovebox._desktop.process_tree import descendants
from glovebox._pool.local_ray import OBJECT_STORE_BYTES, VARIABLES
from glovebox.ray import DesktopPool
from testbed import ROOT, wait_until
from testbed.processes import processes
from tests.support.helper import is_running, logged

pytestmark = [pytest.mark.linux, pytest.mark.wide]


@pytest.fixture(scope="module", autouse=True)
def user(tmp_path_factory):
    """Ray keeps a token in the home folder, and its workers import this file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("user")))
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.delenv("RAY_ADDRESS", raising=False)
        yield


def write_in_editor(desktop, path):
    """Gives what ran on the desktop before."""
    before = desktop.session.run("await gb.listApps()").value
    path.touch()
    result = desktop.session.run(f"""
        const app = await gb.getApp("Mousepad", {{open: "{path}"}});
        await app.typeText("for {path.name}");
        await app.menu("File", "Save");
    """)
    assert result.error is None, result.text
    wait_until(path.read_text, "the saved file")
    return before, os.environ["GLOVEBOX_HOME"]


def misbehave(desktop, how):
    if how == "raise":
        desktop.session.run("'before the failure'")
        raise KeyError("no such row")
    if how == "exit":
        sys.exit(3)
    return (n for n in "can't be pickled") if how == "generator" else how


def hold_until_released(desktop, path):
    """Notes each attempt in the file, once it has an app open."""
    assert desktop.session.run("await gb.getApp('Calculator')").error is None
    with path.open("a") as attempts:
        print(os.environ["GLOVEBOX_HOME"], os.getpid(), file=attempts)
    wait_until(path.with_name("released").exists, "the release", 240)
    return path.name


def attempts(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return [(home, int(pid)) for home, pid in map(str.split, lines)]


def check_nothing_is_left(home):
    wait_until(lambda: not processes(home) and not Path(home).exists(), f"{home} to go", 60)


def listening_addresses(pids):
    sockets = set()
    for pid in pids:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with suppress(OSError):
                    sockets.add(os.readlink(descriptor))
    tables = (Path("/proc/net", name).read_text().splitlines()[1:] for name in ("tcp", "tcp6"))
    rows = [line.split() for table in tables for line in table]
    return {
        row[1].partition(":")[0]
        for row in rows
        if row[3] == "0A" and f"socket:[{row[9]}]" in sockets
    }


def test_with_no_cluster_each_item_gets_a_new_desktop_on_a_local_ray(tmp_path):
    paths = [tmp_path / f"{name}.txt" for name in "abc"]
    reports = []
    earlier = set(descendants(os.getpid()))
    with DesktopPool(2) as pool:
        results = pool.map(write_in_editor, iter(paths), progress=lambda *it: reports.append(it))
        started = set(descendants(os.getpid())) - earlier
        assert {address[-8:] for address in listening_addresses(started)} == {"0100007F"}
        assert not any(b"dashboard.py" in of_process(pid, "cmdline") for pid in started)

        raised, left, unpicklable, fine = pool.map(
            misbehave, ["raise", "exit", "generator", 1], retries=2
        )
        assert pool.map(misbehave, []) == []
        with pytest.raises(glovebox.UsageError, match="retries"):
            pool.map(misbehave, [1], retries=-1)

    assert [(it.item, it.error, it.value[0]) for it in results] == [
        (path, None, []) for path in paths
    ]
    assert [report[:2] for report in reports] == [(1, 3), (2, 3), (3, 3)]
    for result in results:
        assert result.item.read_text() == f"for {result.item.name}"
        (page,) = result.traces
        assert [f"for {path.name}" in page for path in paths] == [
            path == result.item for path in paths
        ]
        assert not processes(result.value[1]) and not Path(result.value[1]).exists()

    assert "KeyError: 'no such row'" in raised.error and "before the failure" in raised.traces[0]
    assert "SystemExit: 3" in left.error and "pickle" in unpicklable.error
    assert {(it.lost, it.attempts) for it in (raised, left, unpicklable, fine)} == {(False, 1)}
    assert (fine.value, fine.error) == (1, None)
    assert not ray.is_initialized()
    with pytest.raises(glovebox.UsageError, match="closed"):
        pool.map(misbehave, [1])


def test_a_local_ray_ends_with_a_program_that_is_killed():
    code = "from glovebox.ray import DesktopPool; pool = DesktopPool(1); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", code], **pipes) as program:
        assert program.stdout.readline() == b"\n"
        started = descendants(program.pid)
        addresses = listening_addresses([program.pid, *started])
        program.kill()
    assert {address[-8:] for address in addresses} == {"0100007F"}
    wait_until(lambda: not any(map(is_running, started)), "Ray to end", 60)


def open_app(desktop, name):
    return desktop.get_app(name).name


def test_a_deny_holds_in_a_pool_and_its_actions_are_logged(cli, home):
    cli("deny", "org.xfce.mousepad")
    with DesktopPool(1) as pool:
        denied, opened = pool.map(open_app, ["Mousepad", "Calculator"])
    assert "glovebox allow" in denied.error and opened.value == "Calculator"
    assert [(line["app"], line["action"], "error" in line) for line in logged(home)] == [
        ("org.xfce.mousepad", "getApp", True),
        ("org.gnome.Calculator", "launch", False),
        ("org.gnome.Calculator", "quit", False),
    ]


@pytest.fixture
def kill_node(monkeypatch):
    """Connects to two nodes. Gives a function that kills the second, with its workers."""
    options = {"num_cpus": 1, "object_store_memory": OBJECT_STORE_BYTES}
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    # `Cluster` starts its nodes from this process, which has imported Ray already.
    monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
    # That server would ask the clouds' metadata services where it runs.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as logs:
        monkeypatch.setenv("RAY_TMPDIR", logs)
        cluster = Cluster(shutdown_at_exit=False)

        def kill_node():
            parts = [it.process.pid for part in node.all_processes.values() for it in part]
            family = parts + [pid for part in parts for pid in descendants(part)]
            # Not what glovebox started: that must end by itself.
            own = [pid for pid in family if b"glovebox-item-" not in of_process(pid, "environ")]
            for pid in own:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return own

        try:
            cluster.add_node(include_dashboard=False, **options)
            node = cluster.add_node(**options)
            ray.init(address=cluster.address)
            yield kill_node
        finally:
            ray.shutdown()
            cluster.shutdown()


def of_process(pid, name):
    with suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_bytes()
    return b""


@pytest.mark.parametrize("retries", [0, 1])
def test_the_item_of_a_killed_node_runs_again_only_if_allowed(kill_node, tmp_path, retries):
    paths = [tmp_path / name for name in "abc"]
    with DesktopPool(2) as pool, ThreadPoolExecutor(1) as thread:
        running = thread.submit(pool.map, hold_until_released, paths, retries=retries)
        try:
            wait_until(lambda: all(map(attempts, paths[:2])), "an item on each node", 180)
            killed = kill_node()
            (victim,) = (path for path in paths[:2] if attempts(path)[0][1] in killed)
            check_nothing_is_left(attempts(victim)[0][0])
        finally:
            (tmp_path / "released").touch()
        results = running.result()

    for result in results:
        runs = 1 + retries if result.item == victim else 1
        assert result.attempts == len(attempts(result.item)) == runs
        if result.item == victim and not retries:
            assert result.lost and result.error.startswith("Its worker was lost.")
        else:
            assert (result.value, result.error, result.lost) == (result.item.name, None, False)
        for home, _ in attempts(result.item):
            check_nothing_is_left(home)


def end_once_the_other_runs(desktop, path):
    if path.name == "held":
        return hold_until_released(desktop, path)
    wait_until(lambda: attempts(path.with_name("held")), "the other item", 120)


def test_an_interrupted_map_ends_its_desktops_and_the_pool_goes_on(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with DesktopPool(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            items = [tmp_path / "held", tmp_path / "quick"]
            pool.map(end_once_the_other_runs, items, progress=interrupt)
        ((home, _),) = attempts(tmp_path / "held")
        check_nothing_is_left(home)
        assert [result.value for result in pool.map(misbehave, [1, 2, 3])] == [1, 2, 3]


def test_the_task_benchmark_runs_on_a_pool():
    command = [sys.executable, "-m", "bench.tasks", "--pool", "2"]
    tasks = ["--task", "save_as", "--task", "preferences"]
    table = subprocess.check_output([*command, *tasks], cwd=ROOT, text=True)
    assert "| `save_as` | yes |" in table and "| `preferences` | yes |" in table


def test_miniwob_runs_on_a_pool():
    command = [sys.executable, "-m", "bench.miniwob", "--pool", "2", "--browser", "chromium"]
    tasks = ["--seeds", "1", "click-button", "enter-text"]
    table = subprocess.check_output([*command, *tasks], cwd=ROOT, text=True)
    assert "| Chromium | 2 | 2 | 2 | 0 | 0 | 0 |" in table


@pytest.mark.parametrize("arguments", [{"size": 0}, {"size": 1.5}, {"size": 1, "cpus": -1}])
def test_a_bad_argument_starts_nothing(arguments):
    with pytest.raises(glovebox.UsageError):
        DesktopPool(**arguments)
    assert not ray.is_initialized()
