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
_NAMES = {
    "_api.app": ["App", "AppInfo", "Element", "Frame", "MenuEntry", "Query", "WindowInfo"],
    "_api.async_session": ["AsyncSession"],
    "_api.desktop": ["Desktop"],
    "_api.expect": ["Expectation", "expect"],
    "_api.handle": ["Table"],
    "_api.session": ["Session"],
    "_core": ["__version__"],
    "_result": ["Failure", "Result"],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}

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
