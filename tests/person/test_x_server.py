"""The person's X server survives what the agent's pointer does."""

import pytest

from testbed import APPS

APP = APPS / "restless_cursor.py"


@pytest.fixture
def unforgiving_malloc(monkeypatch):
    """Freed memory is overwritten at once, so that using it is a crash."""
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")
    monkeypatch.setenv("MALLOC_PERTURB_", "165")


def test_an_app_may_free_the_cursor_under_the_agents_pointer(
    unforgiving_malloc, desktop, allow, js
):
    app = desktop.spawn("/usr/bin/python3", APP)
    window = desktop.wait_for_window("Restless")
    running = js("await gb.listApps()").value
    allow(*[found["id"] for found in running])
    js(f"const app = await gb.getApp({app.pid})")
    js("for (let n = 1; n < 9; n++) { await app.click([30 * n, 99]); await sleep(70) }")
    assert desktop.wait_for_window("Restless") == window
