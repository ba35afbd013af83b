"""`glovebox.AsyncSession`."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from glovebox._api.session import SessionBase
from glovebox._limits import DEFAULT_TIMEOUT_SECONDS
from glovebox._result import Result


class AsyncSession(SessionBase):
    """A `Session` for asyncio."""

    async def run(
        self, code: str, *, args: object = None, timeout: float = DEFAULT_TIMEOUT_SECONDS
    ) -> Result:
        """Runs a script. Cancelling the task stops it, and the next result starts with its text."""
        return await self._run(code, timeout, None, args)

    async def reset(self) -> None:
        """Forgets all bindings. Apps stay open."""
        await asyncio.to_thread(self._runner.reset)

    async def close(self) -> None:
        """Ends the session, and its private desktop unless another session uses it."""
        await asyncio.to_thread(self._close)

    async def __aenter__(self) -> "AsyncSession":
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def _run(
        self, code: str, timeout: float, progress: Callable[[str], None] | None, args: object = None
    ) -> Result:
        runner = self._runner
        call = runner.enqueue(code, timeout, progress, args)
        # A thread of its own: the loop's pool has so few that sessions would wait for each other.
        pool = ThreadPoolExecutor(1)
        running = pool.submit(runner.run, call)
        pool.shutdown(wait=False)

        def keep_output(done: Future[Result]) -> None:
            runner.undelivered(done.result())

        try:
            return await asyncio.shield(asyncio.wrap_future(running))
        except asyncio.CancelledError:
            running.add_done_callback(keep_output)
            runner.cancel(call, "The call was cancelled.")
            raise
