"""Computer use for coding agents.

with glovebox.Session() as session:
    print(session.run('await gb.getApp("Calculator")').text)
"""

from glovebox._errors import AppError as AppError
from glovebox._errors import SetupError as SetupError
from glovebox._errors import UsageError as UsageError

# `glovebox run` passes through this file, so the rest loads at its first use.
_NAMES = {
    "_api.app": [
        "App",
        "AppInfo",
        "Element",
        "Frame",
        "MenuEntry",
        "PageRequest",
        "Query",
        "WindowInfo",
    ],
    "_api.async_session": ["AsyncSession"],
    "_api.desktop": ["Desktop"],
    "_api.expect": ["Expectation", "expect"],
    "_api.handle": ["Table"],
    "_api.session": ["Session"],
    "_core": ["__version__"],
    "_errors": ["AppError", "SetupError", "UsageError"],
    "_result": ["Failure", "Result"],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from glovebox._api.app import App as App
    from glovebox._api.app import AppInfo as AppInfo
    from glovebox._api.app import Element as Element
    from glovebox._api.app import Frame as Frame
    from glovebox._api.app import MenuEntry as MenuEntry
    from glovebox._api.app import PageRequest as PageRequest
    from glovebox._api.app import Query as Query
    from glovebox._api.app import WindowInfo as WindowInfo
    from glovebox._api.async_session import AsyncSession as AsyncSession
    from glovebox._api.desktop import Desktop as Desktop
    from glovebox._api.expect import Expectation as Expectation
    from glovebox._api.expect import expect as expect
    from glovebox._api.handle import Table as Table
    from glovebox._api.session import Session as Session
    from glovebox._core import __version__ as __version__
    from glovebox._result import Failure as Failure
    from glovebox._result import Result as Result
else:
    __all__ = sorted(_MODULES.keys() - {"__version__"})

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'glovebox' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"glovebox.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
