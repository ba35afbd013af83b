"""Each shell loads its script, and is asked what it would complete."""

import shlex
import subprocess

import pytest

from testbed import Cli

CASES = [
    ("glovebox tr", "trace"),
    ("glovebox log --se", "--session"),
    ("glovebox mcp install cu", "cursor"),
]


def shell(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def script(tmp_path):
    def script(name):
        path = tmp_path / "_glovebox"
        path.write_text(Cli()("completion", name).stdout)
        return shlex.quote(str(path))

    return script


@pytest.mark.linux
@pytest.mark.parametrize(("line", "expected"), CASES)
def test_bash(script, line, expected):
    ask = f"""source {script("bash")}; COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}
        $(complete -p glovebox | sed 's/.*-F //; s/ .*//'); echo "${{COMPREPLY[@]}}" """
    assert shell("bash", "-c", ask).split() == [expected]


@pytest.mark.linux
@pytest.mark.parametrize(("line", "expected"), CASES)
def test_fish(script, line, expected):
    said = shell("fish", "--no-config", "-c", f"source {script('fish')}; complete -C '{line}'")
    assert [offer.split("\t")[0] for offer in said.splitlines()] == [expected]


@pytest.mark.parametrize(("line", "expected"), CASES)
def test_zsh(script, line, expected):
    # zsh completes only on a terminal. The line is then run, by a stand-in that prints it.
    ask = f"""zmodload zsh/zpty; zpty z zsh -f -i
        zpty -w z 'fpath+=$(dirname {script("zsh")}); autoload compinit; compinit -u -D'
        zpty -w z 'glovebox() {{ print "GO""T $* E""ND" }}'
        zpty -w z $'{line}\\t'
        zpty -r z said '*GOT * END*'; print -r -- "${{${{said##*GOT }}%% END*}}" """
    assert shell("zsh", "-f", "-c", ask).split()[-1] == expected
