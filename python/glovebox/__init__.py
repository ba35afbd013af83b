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
    "App": "_api.app",
    "AppInfo": "_api.app",
    "AsyncSession": "_api.async_session",
    "Desktop": "_api.desktop",
    "Element": "_api.app",
    "Expectation": "_api.expect",
    "Failure": "_result",
    "Frame": "_api.app",
    "MenuEntry": "_api.app",
    "Query": "_api.app",
    "Result": "_result",
    "Session": "_api.session",
    "Table": "_api.handle",
    "WindowInfo": "_api.app",
    "expect": "_api.expect",
    "__version__": "_core",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from glovebox._api.app import App, AppInfo, Element, Frame, MenuEntry, Query, WindowInfo
    from glovebox._api.async_session import AsyncSession
    from glovebox._api.desktop import Desktop
    from glovebox._api.expect import Expectation, expect
    from glovebox._api.handle import Table
    from glovebox._api.session import Session
    from glovebox._core import __version__ as __version__
    from glovebox._result import Failure, Result
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'glovebox' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"glovebox.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
