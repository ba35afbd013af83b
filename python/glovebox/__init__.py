"""Computer use for coding agents.

with glovebox.Session() as session:
    print(session.run('await gb.getApp("Calculator")').text)
"""

from glovebox._errors import SetupError, UsageError

__all__ = ["AsyncSession", "Failure", "Result", "Session", "SetupError", "UsageError"]

# `glovebox run` passes through this file, so the rest loads at its first use.
_MODULES = {
    "AsyncSession": "_async_session",
    "Failure": "_result",
    "Result": "_result",
    "Session": "_session",
    "__version__": "_core",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from glovebox._async_session import AsyncSession
    from glovebox._core import __version__ as __version__
    from glovebox._result import Failure, Result
    from glovebox._session import Session
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'glovebox' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"glovebox.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
