"""`glovebox mcp install`.

Files are edited here, since the clients' own commands rewrite line ends and layout, and drop what
the person added to the entry. Claude Code is the exception: it writes to its file while it runs.
"""

import json
import os
import re
import subprocess
import sys
from functools import reduce
from typing import Any

from glovebox._clients.catalog import CLIENTS, SERVER, Client
from glovebox._clients.config_file import ConfigFile, format_of, merged
from glovebox._errors import SetupError
from glovebox._terminal import one_line

_CLAUDE_SECONDS = 120


def snippet(client: Client, desktop: str | None) -> str:
    """The entry, as it stands in a config of its own."""
    servers = {SERVER: _entry(client, desktop) | client.timeout}
    return str(format_of(client.config()).put("", [client.table], servers))


def install(client: Client, desktop: str | None) -> str:
    """Gives the line to print."""
    config = ConfigFile(client.config())
    place = client.place(config.settings)
    old = config.table(place)
    if old.keys() & {"url", "httpUrl"}:
        raise config.fault(f"it has a remote server named {SERVER}")
    entry = merged(old, _entry(client, desktop or _desktop_of(old)))
    # The person's own time-out stays. OpenCode 2's layout, a level deeper, spells it otherwise.
    if len(place) == 2:
        entry |= {key: value for key, value in client.timeout.items() if key not in old}
    if entry == old:
        return f"{client.title} already has {SERVER}, in {config.path}."
    if client is CLIENTS["claude"]:
        _add_to_claude(old, entry)
    else:
        nested = reduce(lambda inner, key: {key: inner}, reversed(place), entry)
        config.save(merged(config.settings, nested))
    done = f"Updated {SERVER} in" if old else f"Added {SERVER} to"
    return f"{done} {config.path}. Restart {client.title} to use it."


def _entry(client: Client, desktop: str | None) -> dict[str, Any]:
    # In full, since a client may have another PATH. A link is kept: it outlasts an upgrade.
    script = os.path.abspath(sys.argv[0])
    program = [script] if os.path.basename(script) == SERVER else [sys.executable, "-m", SERVER]
    entry = client.entry([*program, "mcp", *(["--desktop", desktop] if desktop else [])])
    if home := os.environ.get("GLOVEBOX_HOME"):
        entry[client.env_key] = {"GLOVEBOX_HOME": os.path.abspath(os.path.expanduser(home))}
    return entry


def _desktop_of(entry: dict[str, Any]) -> str | None:
    """The value of its `--desktop`. Without that, the agent would be on the person's desktop."""
    parts = (entry.get(key, []) for key in ("command", "args"))
    # A shell may be given the whole command as one string.
    words = [str(word) for part in parts for word in (part if isinstance(part, list) else [part])]
    found = re.findall(r"(?:^|\s)--desktop[=\s]+[\"']?([^\s\"']+)", " ".join(words))
    return str(found[-1]) if found else None


def _add_to_claude(old: dict[str, Any], entry: dict[str, Any]) -> None:
    if old:
        _claude("remove")
    try:
        _claude("add-json", json.dumps(entry))
    except SetupError:
        if old:
            _claude("add-json", json.dumps(old))
        raise


def _claude(verb: str, *arguments: str) -> None:
    command = ["claude", "mcp", verb, "--scope", "user", SERVER, *arguments]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_CLAUDE_SECONDS,
        )
    except OSError as error:
        raise SetupError(
            f"Can't run claude: {error.strerror}. Install Claude Code, or put it on PATH."
        ) from None
    except subprocess.TimeoutExpired:
        raise SetupError(f"`claude mcp {verb}` hung. Check that `claude mcp list` works.") from None
    if done.returncode:
        said = one_line((done.stderr or done.stdout).strip()[-500:])
        raise SetupError(f"`claude mcp {verb}` failed: {said}")
