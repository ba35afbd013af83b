"""What tests share: a desktop, a person, the command line, and waiting."""

from support.cli import Cli
from support.desktop import Desktop
from support.person import Person
from support.waiting import wait_until

__all__ = ["Cli", "Desktop", "Person", "wait_until"]
