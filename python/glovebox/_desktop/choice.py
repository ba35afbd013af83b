"""Turns `--desktop` into a desktop."""

import os
import secrets
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from glovebox._desktop.current import CurrentDesktop, display_of
from glovebox._desktop.options import DesktopOptions
from glovebox._desktop.private import PrivateDesktop
from glovebox._errors import SetupError, UsageError
from glovebox._home import run_folder, short_key
from glovebox._limits import checked_name
from glovebox._sockets import is_listening

Desktop = CurrentDesktop | PrivateDesktop


def choose_desktop(wanted: str | None, home: str, env: Mapping[str, str]) -> Desktop:
    """Starts nothing yet."""
    wanted = wanted or env.get("GLOVEBOX_DESKTOP") or ("current" if display_of(env) else "private")
    kind, colon, name = wanted.strip().partition(":")
    if kind.lower() == "current" and not colon:
        return CurrentDesktop(home, env)
    if kind.lower() not in ("private", "profile"):
        raise UsageError(
            f"{wanted!r} is not a desktop. Use current, private or private:NAME, or profile:NAME."
        )
    if sys.platform != "linux":
        raise SetupError("Private desktops need Linux. Use --desktop current.")
    if kind.lower() == "profile":
        return _with_profile(home, env, DesktopOptions(), checked_name(name, "profile"))
    return PrivateDesktop(home, checked_name(name, "desktop") if colon else "default", env)


def own_desktop(
    home: str,
    env: Mapping[str, str],
    options: DesktopOptions,
    profile: str | os.PathLike[str] | None,
) -> PrivateDesktop:
    """One that nobody else is on."""
    if sys.platform != "linux":
        raise SetupError('Private desktops need Linux. Use Desktop(desktop="current").')
    if profile is None:
        return PrivateDesktop(home, f"own-{secrets.token_hex(6)}", env, options)
    desktop = _with_profile(home, env, options, profile)
    if desktop.env_if_running():
        raise SetupError(
            f"The profile {profile} is in use by another desktop. "
            "Close that one, or run `glovebox stop --all`."
        )
    return desktop


def _with_profile(
    home: str, env: Mapping[str, str], options: DesktopOptions, profile: str | os.PathLike[str]
) -> PrivateDesktop:
    """The desktop is named after the profile, so that no two use one folder."""
    if isinstance(profile, str) and "/" not in profile and profile.strip("."):
        name, folder = profile, Path(home, "profiles", checked_name(profile, "profile"))
    elif isinstance(profile, str) and "/" not in profile:
        raise UsageError(f"{profile!r} can't name a profile. Use letters or digits.")
    else:
        folder = Path(profile).expanduser().resolve()
        name = short_key(str(folder))
    return PrivateDesktop(home, f"profile.{name}", env, replace(options, profile=str(folder)))


def running_helpers(home: str) -> list[str]:
    """The socket of each helper that is up."""
    run = Path(run_folder(home))
    addresses = [*run.glob("current-*.sock"), *run.glob("private-*/helper.sock")]
    return [str(address) for address in addresses if is_listening(address)]
