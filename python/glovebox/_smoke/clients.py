"""The two ways in that the smoke test takes."""

import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from glovebox._api.async_session import AsyncSession

# Long enough for the person to answer the approval dialog, and for an app's first start.
_STEP_SECONDS = 120

Run = Callable[[str], Awaitable[tuple[bool, str]]]
"""Runs a script, and gives whether it succeeded and what it printed."""


@asynccontextmanager
async def in_process(desktop: str) -> AsyncIterator[Run]:
    async with AsyncSession(desktop=desktop, name="smoke") as session:

        async def run(code: str) -> tuple[bool, str]:
            result = await session.run(code, timeout=_STEP_SECONDS)
            return result.error is None, result.text

        yield run


@asynccontextmanager
async def over_mcp(desktop: str) -> AsyncIterator[Run]:
    from mcp import Client, StdioServerParameters

    arguments = ["-m", "glovebox", "mcp", "--desktop", desktop]
    # From the root folder, so that nothing in the current one is imported.
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env=dict(os.environ), cwd="/"
    )
    async with Client(server) as client:

        async def run(code: str) -> tuple[bool, str]:
            reply = await client.call_tool("js", {"code": code, "timeout_ms": _STEP_SECONDS * 1000})
            texts = [part.text for part in reply.content if part.type == "text"]
            return not reply.is_error, "\n".join(texts)

        yield run
