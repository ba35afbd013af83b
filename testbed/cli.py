import json
import subprocess
import sys
from pathlib import Path

from testbed.waiting import wait_until

GLOVEBOX = str(Path(sys.executable).with_name("glovebox"))


class Cli:
    """The installed `glovebox` command. It runs in the test's environment."""

    def __init__(self, *prefix):
        self.command = list(prefix) or [GLOVEBOX]

    def __call__(self, *arguments, status=0, **options):
        """Runs it to its end, and checks the exit status unless `status` is None."""
        options = {"capture_output": True, "text": True, "timeout": 180, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([*self.command, *map(str, arguments)], **options)
        assert status in (None, done.returncode), f"{done.returncode}: {done.stdout}{done.stderr}"
        return done

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*self.command, *map(str, arguments)], **pipes | options)

    def run(self, code, *flags, **options):
        """What `glovebox run` prints."""
        return self("run", *flags, code, **options).stdout

    def value(self, code, *flags, **options):
        """The value of the script's last expression."""
        return json.loads(self.run(code, "--json", *flags, **options))["value"]

    def allow(self, *app_ids):
        for app_id in app_ids:
            self("allow", app_id)

    def sessions(self):
        return json.loads(self("sessions", "--json").stdout)

    def wait_for_call(self, number, sessions=1):
        """Waits until that many sessions are each running their `number`th call."""

        def running():
            return sum(s["running"] and s["calls"] == number for s in self.sessions()) == sessions

        wait_until(running, f"call {number} to start", 90)
