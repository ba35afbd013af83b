"""A Ray on this machine that listens on loopback, and reaches for nothing beyond it."""

import logging
import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import Popen

import ray

from glovebox._errors import SetupError

# Items and their results are small. By default Ray would take 30% of the memory for them.
OBJECT_STORE_BYTES = 256 << 20
# Despite its name, the second is Ray's switch for using only loopback, on any system.
VARIABLES = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def local_ray(cpus: int) -> Iterator[None]:
    """A new process starts it, since Ray reads the loopback switch only as it is imported."""
    command, env = [sys.executable, __file__, str(cpus)], os.environ | VARIABLES
    ours, its = socket.socketpair()
    with ours, its, Popen(command, env=env, stdin=its.fileno(), start_new_session=True):
        try:
            its.close()
            if not (port := ours.recv(16).decode()):
                raise SetupError("Ray didn't start. The cause is on standard error.")
            # Loopback, spelled so that Ray doesn't put this machine's outer address in its place.
            ray.init(f"[::ffff:127.0.0.1]:{port}", logging_level=logging.WARNING)
            yield
        finally:
            ray.shutdown()
            ours.shutdown(socket.SHUT_WR)


def _serve(cpus: int) -> None:
    """Sends Ray's port on the socket that is its standard input, and ends when that closes."""
    with (
        tempfile.TemporaryDirectory(prefix="ray-", dir="/tmp", ignore_cleanup_errors=True) as logs,
        # Even with no dashboard and no usage statistics, Ray's API server asks the clouds' metadata
        # services where it runs. If its port is taken, Ray logs an error and goes on without it.
        socket.create_server(("127.0.0.1", 0)) as taken,
    ):
        try:
            ray.init(
                address="local",
                num_cpus=cpus,
                include_dashboard=False,
                dashboard_host="127.0.0.1",
                dashboard_port=taken.getsockname()[1],
                object_store_memory=OBJECT_STORE_BYTES,
                logging_level=logging.CRITICAL,
                log_to_driver=False,
                _temp_dir=logs,
            )
            os.write(0, ray.get_runtime_context().gcs_address.rpartition(":")[2].encode())
            sys.stdin.read()
        finally:
            ray.shutdown()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
