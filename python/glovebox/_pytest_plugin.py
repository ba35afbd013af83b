"""The pytest plugin. pytest loads it in every run, so it imports nothing until it is used."""

from __future__ import annotations

import re
import shutil
import zlib
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from glovebox import Desktop

_NAME_LENGTH = 100


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("glovebox").addoption(
        "--glovebox-output",
        default="glovebox-results",
        metavar="FOLDER",
        help="where a failed test's trace and screenshots go (default: glovebox-results)",
    )


@pytest.fixture
def glovebox_desktop_options() -> dict[str, Any]:
    """The arguments of `glovebox.Desktop`. Override this fixture to give some."""
    return {}


@pytest.fixture
def glovebox_desktop(
    request: pytest.FixtureRequest, glovebox_desktop_options: dict[str, Any]
) -> Iterator[Desktop]:
    """A private desktop for this test alone. A failure leaves a trace and screenshots."""
    from glovebox import Desktop

    shutil.rmtree(_folder(request.node), ignore_errors=True)
    with Desktop(**glovebox_desktop_options) as desktop:
        desktop.start_trace()
        yield desktop


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    # Here and not in the fixture, since other fixtures may have closed the app by its end.
    desktop = getattr(item, "funcargs", {}).get("glovebox_desktop")
    if desktop and report.failed and report.when != "teardown":
        try:
            saved = "\n".join(map(str, _save(desktop, _folder(item), report.longreprtext)))
        except Exception as error:
            saved = f"Nothing could be saved: {error}"
        report.sections.append(("glovebox", saved))


def _save(desktop: Desktop, folder: Path, failure: str) -> list[Path]:
    from glovebox import AppError
    from glovebox._files import replace_file

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for number, app in enumerate(desktop._apps, 1):
        name = "screenshot.png" if number == 1 else f"screenshot-{number}.png"
        # It may have crashed. The trace then has its last picture.
        with suppress(AppError):
            replace_file(folder / name, app.get_screenshot(), is_private=True)
    desktop.save_trace(folder / "trace.html", failure=failure)
    return sorted(folder.iterdir())


def _folder(item: pytest.Item) -> Path:
    """No two tests share one, whatever their ids."""
    name = re.sub(r"[^A-Za-z0-9_]+", "-", item.nodeid)[-_NAME_LENGTH:].strip("-")
    output = item.config.invocation_params.dir / str(item.config.getoption("glovebox_output"))
    return output / f"{name}-{zlib.crc32(item.nodeid.encode(errors='replace')):08x}"
