"""Computer use for coding agents.

with glovebox.Session() as session:
    print(session.run('await gb.getApp("Calculator")').text)
"""

from glovebox._errors import AppError, SetupError, UsageError

__all__ = [
    "App",
    "AppError",
    "AppInfo",
    "AsyncSession",
    "Desktop",
    "Element",
    "Expectation",
    "Failure",
    "Frame",
    "MenuEntry",
    "Query",
    "Result",
    "Session",
    "SetupError",
    "Table",
    "UsageError",
    "WindowInfo",
    "expect",
]

# `glovebox run` passes through this file, so the rest loads at its first use.
_MODULES = {
    "AsyncSession": "_async_session",
    "Failure": "_result",
    "Result": "_result",
    "Session": "_session",
    "App": "_testing.app",
    "AppInfo": "_testing.app",
    "Desktop": "_testing.desktop",
    "Element": "_testing.app",
    "Expectation": "_testing.expect",
    "Frame": "_testing.app",
    "MenuEntry": "_testing.app",
    "Query": "_testing.app",
    "Table": "_testing.handle",
    "WindowInfo": "_testing.app",
    "expect": "_testing.expect",
    "__version__": "_core",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from glovebox._async_session import AsyncSession
    from glovebox._core import __version__ as __version__
    from glovebox._result import Failure, Result
    from glovebox._session import Session
    from glovebox._testing.app import App, AppInfo, Element, Frame, MenuEntry, Query, WindowInfo
    from glovebox._testing.desktop import Desktop
    from glovebox._testing.expect import Expectation, expect
    from glovebox._testing.handle import Table
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'glovebox' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"glovebox.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
