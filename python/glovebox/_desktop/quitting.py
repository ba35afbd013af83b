"""Asks the apps of a private desktop to quit, through its helper."""

from collections.abc import Callable
from pathlib import Path

from glovebox._errors import SetupError


def ask_apps_to_quit(
    helper: Path, start_helper: Callable[[], None], *, is_order: bool
) -> dict[int, str]:
    """Gives those that declined, by pid. Raises `SetupError` if they can't be asked."""
    # Not before now, since it would add the core's memory to every desktop's.
    from glovebox import _helper_requests

    try:
        start_helper()
        return _helper_requests.quit_apps(helper, is_order=is_order)
    except SetupError:
        # It may be from before an upgrade.
        _helper_requests.retire(helper)
        start_helper()
        return _helper_requests.quit_apps(helper, is_order=is_order)
