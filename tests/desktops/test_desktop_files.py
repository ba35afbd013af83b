"""What becomes of the files that apps keep, trash or own on a private desktop."""

import re
import stat
from pathlib import Path

import pytest

import glovebox
from testbed import wait_until
from testbed.apps import TOOLS
from testbed.apps.firefox import FIREFOX_ENV, firefox_command
from testbed.processes import KEEPER, kill, processes

pytestmark = pytest.mark.linux
wide = pytest.mark.wide

QT_TRASH = "import sys; from {}.QtCore import QFile; sys.exit(not QFile(sys.argv[1]).moveToTrash())"
TRASHERS = {
    "gio": ["gio", "trash"],
    "qt6": ["/usr/bin/python3", "-c", QT_TRASH.format("PyQt6")],
    "pyside6": [TOOLS / "pyside/bin/python", "-c", QT_TRASH.format("PySide6")],
}


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """The person's home folder."""
    (folder := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)
    return folder


@pytest.fixture
def report(user):
    (user / "Documents").mkdir()
    (path := user / "Documents/report.txt").write_text("the only copy")
    return path


def check_it_is_in_their_trash(user, report):
    trash = user / ".local/share/Trash"
    assert not report.exists()
    assert (trash / "files/report.txt").read_text() == "the only copy"
    assert f"Path={report}\n" in (trash / "info/report.txt.trashinfo").read_text()


@wide
def test_a_file_manager_moves_a_file_to_the_persons_trash(home, user, report):
    with glovebox.Desktop() as desktop:
        app = desktop.get_app("thunar", open=report.parent)
        app.click("report.txt")
        app.menu("Edit", "Move to Trash")
        wait_until(lambda: not report.exists(), "the file to go")
    check_it_is_in_their_trash(user, report)


@wide
@pytest.mark.parametrize(
    ("desktop", "trasher"),
    [("private", "gio"), ("profile:work", "gio"), ("private", "qt6"), ("private", "pyside6")],
)
def test_the_trash_is_the_persons_from_each_desktop(cli, user, report, desktop, trasher):
    cli("exec", "--desktop", desktop, "--", *TRASHERS[trasher], report)
    cli("saved", "clear")
    check_it_is_in_their_trash(user, report)


@wide
def test_what_lies_in_a_profiles_own_trash_goes_to_the_persons(cli, home, user, report):
    other = report.with_name("other") / report.name
    other.parent.mkdir()
    other.write_text("another")
    for path, data in [(report, user / ".local/share"), (other, home / "profiles/old/data")]:
        data.mkdir(parents=True)
        cli("exec", "--env", f"XDG_DATA_HOME={data}", "--", "gio", "trash", path)
    cli("exec", "--desktop", "profile:old", "--", "true")
    check_it_is_in_their_trash(user, report)
    (moved,) = user.glob(".local/share/Trash/files/report.*.txt")
    assert moved.read_text() == "another"
    assert f"Path={other}\n" in (moved.parent.parent / f"info/{moved.name}.trashinfo").read_text()


def test_what_apps_saved_is_set_aside_until_it_is_cleared(cli, home):
    cli.run("await gb.listApps()")
    assert "saved" not in cli("stop", "--all").stdout

    kinds = ["DATA", "STATE", "CONFIG", "CACHE"]
    script = "".join(f'echo {kind} > "$XDG_{kind}_HOME/draft";' for kind in kinds)
    said = cli("exec", "--", "sh", "-c", script).stderr
    place = Path(re.search(r"files are in (.*), until `glovebox saved clear`", said)[1])
    assert [(place / kind.lower() / "draft").read_text().strip() for kind in kinds] == kinds
    assert stat.S_IMODE(place.parent.stat().st_mode) == 0o700 and place.parent.parent == home
    assert str(place) in cli("saved").stdout
    assert cli("saved", "clear").stdout == "Deleted the files of 1 desktop.\n"
    assert not place.exists() and not list(home.glob("desktops/*"))


@wide
@pytest.mark.parametrize("end", ["stop", "keeper"])
def test_an_editors_draft_survives_each_end_of_its_desktop(cli, home, end):
    def drafts(folder):
        found = home.glob(f"{folder}/*/data/org.gnome.TextEditor/drafts/*")
        return [draft for draft in found if "my draft" in draft.read_text()]

    cli.run('await (await gb.getApp("org.gnome.TextEditor")).typeText("my draft")')
    wait_until(lambda: drafts("desktops"), "the draft")
    if end == "keeper":
        kill(home, list(processes(home, KEEPER))[1])
    said = cli("stop", "--all").stdout if end == "stop" else ""
    (draft,) = wait_until(lambda: drafts("saved"), "the draft to be set aside", 60)
    wait_until(lambda: not processes(home, KEEPER), "the desktop to end")
    assert str(draft.parents[3]) in said + cli.run("await gb.listApps()")


@wide
def test_a_desktop_of_a_tests_own_ends_clean(home):
    with glovebox.Desktop() as desktop:
        Path(desktop.env["XDG_DATA_HOME"], "draft").write_text("a test's")
    assert not [*home.glob("saved/*"), *home.glob("desktops/*")]


def gecko_profiles(folder):
    """One that is off the network, and the default."""
    firefox_command("", folder / "quiet")
    lines = ["[General]", "Version=2", "[Profile0]", "Name=quiet", "IsRelative=1", "Path=quiet"]
    (folder / "profiles.ini").write_text("\n".join([*lines, "Default=1\n"]))
    return folder / "quiet"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@wide
@pytest.mark.parametrize(
    ("app", "theirs"), [("firefox-esr", ".mozilla/firefox"), ("thunderbird", ".thunderbird")]
)
def test_gecko_stays_out_of_the_persons_profile(cli, home, user, monkeypatch, app, theirs):
    for name, value in (FIREFOX_ENV | {"MOZ_LEGACY_PROFILES": "1"}).items():
        monkeypatch.setenv(name, value)
    gecko_profiles(user / theirs)
    before = contents(user / theirs)
    own = gecko_profiles(home / "profiles/work/config/mozilla/firefox")
    cli.run(f"await gb.getApp({app!r})", "--desktop", "profile:work", "--timeout", 150)
    assert contents(user / theirs) == before
    assert (own / "lock").is_symlink()


@wide
def test_a_mail_client_with_a_hidden_folder_gets_another(js, user, private_desktop, report):
    (theirs := user / ".claws-mail").mkdir()
    (theirs / "accountrc").write_text("[Account: 1]\naccount_name=Theirs\n")
    before = contents(theirs)
    pid = js('(await gb.getApp("Claws Mail")).pid').value
    assert contents(theirs) == before

    variables = Path(f"/proc/{pid}/environ").read_text().split("\0")
    own = Path(next(it for it in variables if it.startswith("HOME=")).removeprefix("HOME="))
    assert (own / ".claws-mail").is_dir()
    assert (own / report.relative_to(user)).samefile(report)
