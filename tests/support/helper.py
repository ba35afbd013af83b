"""The helper process, reached without a session."""

import json
import socket
import struct
from pathlib import Path

import psutil

from glovebox._desktop.choice import running_helpers


def send(connection, message):
    body = json.dumps(message).encode()
    connection.sendall(struct.pack(">I", len(body)) + body)


def receive(connection):
    """The next frame, or None if the connection is closed."""
    if not (head := connection.recv(4, socket.MSG_WAITALL)):
        return None
    return json.loads(connection.recv(struct.unpack(">I", head)[0], socket.MSG_WAITALL))


def welcome(address):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(address))
        send(connection, {"hello": {"protocol": 0, "session": "test"}})
        return receive(connection)


def helper_pid(home):
    (address,) = running_helpers(str(home))
    return welcome(address)["pid"]


def logged(home):
    """The lines of the action log."""
    lines = Path(home, "actions.log").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def install(env, app_id, command, *keys):
    """Adds a desktop entry to the desktop that `env` names."""
    folder = Path(env["XDG_DATA_HOME"], "applications")
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["[Desktop Entry]", "Type=Application", f"Name={app_id}", f"Exec={command}", *keys]
    (folder / f"{app_id}.desktop").write_text("\n".join(lines) + "\n")


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    except psutil.NoSuchProcess:
        return False
