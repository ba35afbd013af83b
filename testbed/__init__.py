"""What the tests and the benchmarks both run on: desktops, a simulated person, and probe apps."""

from pathlib import Path

from testbed.cli import Cli
from testbed.desktop import Desktop
from testbed.person import Person
from testbed.waiting import wait_until

__all__ = ["APPS", "ROOT", "Cli", "Desktop", "Person", "wait_until"]

ROOT = Path(__file__).parent.parent
APPS = ROOT / "testbed/apps"
