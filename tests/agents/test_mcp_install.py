"""`glovebox mcp install`. Results are read back by other parsers than the ones that wrote them."""

import codecs
import json
import os
import random
import re
import stat

import json5
import pytest
import tomli

from glovebox._clients import jsonc
from testbed import Cli
from testbed.cli import GLOVEBOX
from tests.support.claude import install_claude_stand_in

PLAIN = {"command": GLOVEBOX, "args": ["mcp"]}
STDIO = {"type": "stdio", **PLAIN}
LOCAL = {"type": "local", "command": [GLOVEBOX, "mcp"]}
CLIENTS = {
    "codex": (".codex/config.toml", "mcp_servers", PLAIN | {"tool_timeout_sec": 3600}),
    "grok": (".grok/config.toml", "mcp_servers", PLAIN),
    "gemini": (".gemini/settings.json", "mcpServers", PLAIN | {"timeout": 3_600_000}),
    "cursor": (".cursor/mcp.json", "mcpServers", STDIO),
    "opencode": (
        ".config/opencode/opencode.json",
        "mcp",
        LOCAL | {"timeout": 3_600_000},
    ),
}
MOVERS = {
    "codex": ("CODEX_HOME", "config.toml"),
    "grok": ("GROK_HOME", "config.toml"),
    "gemini": ("GEMINI_CLI_HOME", ".gemini/settings.json"),
    "opencode": ("XDG_CONFIG_HOME", "opencode/opencode.json"),
}
TOML = """\
# Für später
model = 'large'   # aligned

[mcp_servers.other]
# why this one
command = "other"

[profiles.fast]
model = "small"
"""
JSONC = """\
// Für später
{
\t"url": "http://example.test/*", /* not a comment: "}" */
\t"TABLE": {
\t\t// why this one
\t\t"other": { "command": "other" } // last, with no comma
\t},
\t"list": [1, 2,],
}
"""


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """An empty home folder, and a PATH with no client on it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for variable in ["CLAUDE_CONFIG_DIR", *(name for name, _ in MOVERS.values())]:
        monkeypatch.delenv(variable, raising=False)
    return tmp_path


@pytest.fixture
def claude(user):
    install_claude_stand_in(user / "bin")
    return user / ".claude.json"


def install(*arguments, **options):
    return Cli()("mcp", "install", *arguments, **options)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path):
    return (tomli if path.suffix == ".toml" else json5).loads(path.read_text("utf-8-sig"))


def only_grew(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


@pytest.mark.parametrize("client", CLIENTS)
def test_a_first_install_writes_what_print_shows(user, client):
    name, table, entry = CLIENTS[client]
    printed = install(client, "--print").stdout
    assert not list(user.iterdir())
    install(client)
    assert read(user / name) == {table: {"glovebox": entry}}
    assert (user / name).read_text() == printed
    assert stat.S_IMODE((user / name).stat().st_mode) == 0o600


@pytest.mark.parametrize("client", CLIENTS)
def test_another_install_keeps_the_desktop_until_it_names_one(user, client):
    path = user / CLIENTS[client][0]
    install(client, "--desktop", "private:agent")
    before = path.read_text()
    assert "already has" in install(client).stdout
    assert path.read_text() == before

    path.write_text(re.sub(r'"--desktop",\s*"', '"--desktop=', before))
    install(client)
    assert "private:agent" in path.read_text()
    install(client, "--desktop", "current")
    assert "private:agent" not in path.read_text()


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("client", CLIENTS)
def test_every_byte_is_kept_and_a_second_run_changes_nothing(user, client, windows):
    name, table, entry = CLIENTS[client]
    before = (TOML if name.endswith(".toml") else JSONC.replace("TABLE", table)).encode()
    if windows:
        before = codecs.BOM_UTF8 + before.replace(b"\n", b"\r\n")
    path = write(user / name, before)
    expected = read(path)
    expected[table]["glovebox"] = entry

    install(client)
    after = path.read_bytes()
    assert read(path) == expected
    assert only_grew(before, after)
    assert after.count(b"\r\n") == (after.count(b"\n") if windows else 0)
    assert "already has" in install(client).stdout
    assert path.read_bytes() == after


@pytest.mark.parametrize(
    "before",
    [
        "mcp_servers = { other = { command = 'x' } }\n",
        "mcp_servers.other.command = 'x'\nmodel = 'm'\n",
        "[mcp_servers]\nother = { command = 'x' }",
        "[mcp_servers.a]\ncommand = 'x'\n[b]\nc = 1\n[mcp_servers.d]\ncommand = 'y'\n",
        "a = 1\r\nb = '''\none\n'''\n# no line end",
    ],
)
def test_each_layout_of_toml_takes_the_entry(user, before):
    path = write(user / ".codex/config.toml", before)
    expected = read(path)
    expected.setdefault("mcp_servers", {})["glovebox"] = CLIENTS["codex"][2]
    install("codex")
    assert read(path) == expected
    assert only_grew(before.encode(), path.read_bytes())


def test_json_edits_keep_every_character_wherever_the_comments_are():
    chance = random.Random(9)
    gaps = ["", " ", "\n", "\r\n\t", '/* "}, */', "// {,'\"\n", "/*\n*/"]

    def spell(tokens):
        return "".join(chance.choice(gaps) + token for token in [*tokens, ""])

    def table(members):
        tokens = [token for key, value in members for token in (f'"{key}"', ":", value, ",")]
        return spell(["{", *tokens[: chance.choice([-1, None])], "}"])

    for _ in range(300):
        others = [("u", r'"//\\"'), ("l", spell("[1,]")), ("q", r'"\",}"')]
        inner = table(chance.sample(others, chance.randrange(4)))
        before = table(chance.sample([*others, ("s", inner)], 4))
        after = jsonc.put(before, ["s", "new"], {"a": ["é"]})
        expected = json5.loads(before)
        expected["s"]["new"] = {"a": ["é"]}
        assert json5.loads(after) == expected, before
        assert only_grew(before, after), before


@pytest.mark.parametrize(
    ("client", "before"),
    [
        ("codex", "[mcp_servers.glovebox]\ncommand = 'old' # mine\ntool_timeout_sec = 9\n"),
        ("gemini", '{"mcpServers": {"glovebox": {"command": "old", // mine\n"timeout": 9}}}'),
    ],
)
def test_an_old_entry_gets_the_new_command_and_keeps_the_rest(user, client, before):
    name, table, _ = CLIENTS[client]
    path = write(user / name, before)
    assert install(client, "--desktop", "private:a").stdout.startswith("Updated")
    arguments = ["mcp", "--desktop", "private:a"]
    timeout = {"codex": "tool_timeout_sec", "gemini": "timeout"}[client]
    assert read(path)[table]["glovebox"] == {"command": GLOVEBOX, "args": arguments, timeout: 9}
    assert "mine" in path.read_text()


@pytest.mark.parametrize(
    ("client", "content", "cause"),
    [
        ("cursor", '{\n"a": 1\n"b": 2}', "line 3"),
        ("cursor", '{"a": 1} /* never closed', "line 1"),
        ("cursor", "[]", "it is not a table"),
        ("cursor", '{"mcpServers": null}', "mcpServers is not a table"),
        ("cursor", '{"mcpServers": {"glovebox": {"url": "http://a.test"}}}', "remote server"),
        ("cursor", "{}".encode("utf-16"), "not UTF-8"),
        ("cursor", "[" * 100_000, "recursion"),
        ("codex", "a = 1\nb = \n", "line 2"),
        ("codex", "a = 1\na = 2\n", "already exists"),
        ("codex", "[[mcp_servers]]\nname = 'x'\n", "mcp_servers is not a table"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_config_is_named_and_left_alone(user, client, content, cause):
    path = write(user / CLIENTS[client][0], content)
    before = path.read_bytes()
    said = install(client, status=3).stderr
    assert str(path) in said and cause in said
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_leaves_the_config_whole(user):
    path = write(user / ".codex/config.toml", TOML + "#" * 5000)
    before = path.read_bytes()
    limited = Cli("/bin/sh", "-c", 'ulimit -f 1; exec "$@"', "-", GLOVEBOX)
    assert "left as it is" in limited("mcp", "install", "codex", status=3).stderr
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_linked_config_keeps_its_link_and_mode(user):
    real = write(user / "dotfiles/mcp.json", "")
    real.chmod(0o640)
    (user / ".cursor").mkdir()
    (user / ".cursor/mcp.json").symlink_to(real)
    install("cursor")
    assert (user / ".cursor/mcp.json").is_symlink()
    assert read(real) == {"mcpServers": {"glovebox": STDIO}}
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@pytest.mark.parametrize("client", MOVERS)
def test_a_moved_config_is_found(user, client):
    variable, name = MOVERS[client]
    install(client, env=os.environ | {variable: str(user / "moved")})
    assert "glovebox" in read(user / "moved" / name)[CLIENTS[client][1]]


def test_opencode_2_keeps_its_own_layout(user):
    path = write(user / ".config/opencode/opencode.jsonc", '{"mcp": {"servers": {}}}')
    install("OpenCode")
    assert read(path) == {"mcp": {"servers": {"glovebox": LOCAL}}}


@pytest.mark.parametrize("client", ["codex", "cursor"])
def test_a_moved_glovebox_folder_is_passed_on_as_text(user, client):
    folder = str(user / 'a "b" \\ \'é\n')
    install(client, env=os.environ | {"GLOVEBOX_HOME": folder})
    name, table, _ = CLIENTS[client]
    assert read(user / name)[table]["glovebox"]["env"] == {"GLOVEBOX_HOME": folder}


def test_claude_code_is_asked_through_its_own_command(claude):
    write(claude, json.dumps({"mcpServers": {"glovebox": {"command": "old", "env": {"A": "b"}}}}))
    install("Claude Code")
    expected = {"mcpServers": {"glovebox": STDIO | {"env": {"A": "b"}}}}
    assert read(claude) == expected
    assert "already has" in install("claude-code").stdout
    assert "by policy" in install("claude", "--desktop", "private:refused", status=3).stderr
    assert read(claude) == expected


def test_mistakes_name_their_cause_and_write_nothing(user):
    assert "Install Claude Code" in install("claude", status=3).stderr
    assert "opencode" in install("emacs", status=2).stderr
    assert "not a desktop" in install("codex", "--desktop", "mine", status=2).stderr
    assert {path.name for path in user.iterdir()} <= {".glovebox"}
