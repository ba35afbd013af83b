import subprocess
import sys

import pytest

from testbed import ROOT


@pytest.mark.linux
@pytest.mark.timeout(900)
@pytest.mark.wide
def test_a_short_soak_leaves_memory_and_open_files_flat():
    command = [sys.executable, "-m", "bench.soak", "--steps", "500"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.endswith("Flat.\n"), done.stdout + done.stderr
