"""Where each client keeps its MCP servers, and what an entry looks like there."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SERVER = "glovebox"
# Far above a call's default limit, so that a script ends by its own limit, with its output.
_TOOL_SECONDS = 3600


@dataclass(frozen=True)
class Client:
    title: str
    variable: str | None
    """The environment variable that moves `folder`."""
    folder: str
    files: tuple[str, ...]
    """The first that exists is used, else the last."""
    table: str
    entry: Callable[[list[str]], dict[str, Any]]
    env_key: str = "env"
    timeout: dict[str, int] = field(default_factory=dict)
    """The setting for a tool's time-out, where the client's default is under an hour."""

    def config(self) -> Path:
        folder = Path(os.environ.get(self.variable or "") or self.folder).expanduser()
        paths = [folder / name for name in self.files]
        return next((path for path in paths if os.path.exists(path)), paths[-1])

    def place(self, settings: dict[str, Any]) -> list[str]:
        """The keys that lead to our entry in `settings`."""
        match settings:
            # OpenCode 2 reads the layout of version 1 too, but its own is one level deeper.
            case {"mcp": {"servers": dict(servers)}} if self.table == "mcp":
                if not isinstance(servers.get("type"), str):
                    return ["mcp", "servers", SERVER]
        return [self.table, SERVER]


def _plain(command: list[str]) -> dict[str, Any]:
    return {"command": command[0], "args": command[1:]}


def _stdio(command: list[str]) -> dict[str, Any]:
    return {"type": "stdio", **_plain(command)}


def _local(command: list[str]) -> dict[str, Any]:
    return {"type": "local", "command": command}


CLIENTS = {
    "claude": Client(
        "Claude Code", "CLAUDE_CONFIG_DIR", "~", (".claude.json",), "mcpServers", _stdio
    ),
    "codex": Client(
        "Codex",
        "CODEX_HOME",
        "~/.codex",
        ("config.toml",),
        "mcp_servers",
        _plain,
        timeout={"tool_timeout_sec": _TOOL_SECONDS},
    ),
    "cursor": Client("Cursor", None, "~/.cursor", ("mcp.json",), "mcpServers", _stdio),
    "gemini": Client(
        "Gemini CLI",
        "GEMINI_CLI_HOME",
        "~",
        (".gemini/settings.json",),
        "mcpServers",
        _plain,
        timeout={"timeout": _TOOL_SECONDS * 1000},
    ),
    "grok": Client("Grok CLI", "GROK_HOME", "~/.grok", ("config.toml",), "mcp_servers", _plain),
    "opencode": Client(
        "OpenCode",
        "XDG_CONFIG_HOME",
        "~/.config",
        ("opencode/opencode.jsonc", "opencode/opencode.json"),
        "mcp",
        _local,
        env_key="environment",
        timeout={"timeout": _TOOL_SECONDS * 1000},
    ),
}


def client_key(name: str) -> str:
    """Takes `claude`, `claude-code` and `Claude Code` alike. An unknown name is given back."""
    keys = {client.title.lower().replace(" ", ""): key for key, client in CLIENTS.items()}
    return keys.get("".join(filter(str.isalnum, name.lower())), name.lower())
