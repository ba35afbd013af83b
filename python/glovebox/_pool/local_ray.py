"""A Ray on this machine that listens on loopback, and reaches for nothing beyond it."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

import ray

# Items and their results are small. By default Ray would take 30% of the memory for them.
OBJECT_STORE_BYTES = 256 << 20
_VARIABLES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this is Ray's switch for using only loopback, on any system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@contextmanager
def offline() -> Iterator[None]:
    """For the nodes that are started inside it."""
    with (
        mock.patch.dict(os.environ, _VARIABLES),
        # The same switch, which this process read when it imported Ray.
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With no dashboard, that server has one job: usage statistics. Even with those off it asks
        # the clouds' metadata services where it runs, and no setting stops that.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def local_ray(cpus: int) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="ray-", dir="/tmp", ignore_cleanup_errors=True) as logs:
        try:
            with offline():
                ray.init(
                    address="local",
                    num_cpus=cpus,
                    include_dashboard=False,
                    object_store_memory=OBJECT_STORE_BYTES,
                    logging_level=logging.WARNING,
                    _temp_dir=logs,
                )
            yield
        finally:
            ray.shutdown()
