"""Which steps of a trace make up the test, whatever its language."""

import json
import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from glovebox._errors import UsageError
from glovebox._trace.secrets import MASK
from glovebox._trace.store import Record, Step

CHECKS = ("shows", "lacks")
# A text with a time of day or a date would be another in the next run.
_CHANGING = re.compile(r"\d:\d\d|\d{4}-\d\d-\d\d|\d+[/.]\d+[/.]\d{4}|\d ?ms\b")
# A shorter value of a variable is in a check, or in an action's argument, only by chance.
_SHORTEST_IN_CHECK = 4
_SHORTEST_IN_ACTION = 8
_TAKEN = {"os", "re", "expect", "gb", "args", "help", "sleep", "console", "errors", "window"}


@dataclass(frozen=True)
class Secret:
    """Stands for a text that may have been a password, or for the value of an `--env`."""

    variable: str
    source: str
    """The environment variable that it is read from."""


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    """Each app's first is its `getApp`."""
    variables: dict[str, str] = field(default_factory=dict)
    """For each app."""
    secrets: dict[str, Secret] = field(default_factory=dict)
    """By where they were entered, or by their source."""

    @property
    def launched(self) -> list[Step]:
        return [step for step in self.steps if step.call == "getApp" and step.command]


def plan(records: Sequence[Record], whole: bool) -> Plan:
    """Unless `whole`, an app's steps begin at its last start: earlier ones ran on older code."""
    if any(record.steps is None and record.actions for record in records):
        raise UsageError("This trace is from a glovebox that kept no steps. Record it again.")
    steps = [step for record in records for step in record.steps or []]
    openings: dict[str, Step] = {}
    pids: dict[str, int | None] = {}
    kept: list[Step] = []
    for step in steps:
        is_new_process = pids.setdefault(step.app, step.pid) != step.pid
        pids[step.app] = step.pid
        if step.call == "getApp" and (step.app not in openings or (is_new_process and not whole)):
            openings[step.app] = step
        if is_new_process and not whole:
            kept = [earlier for earlier in kept if earlier.app != step.app]
        elif is_new_process:
            kept.append(Step(step.app, "restart"))
        opens_more = step.call == "getApp" and step is not openings[step.app] and step.args[1:]
        if opens_more or step.call not in ("getApp", "restart"):
            kept.append(step)

    result = Plan()
    commands = (step.command for step in steps if step.command)
    env = {value: name for command in commands for name, value in command["env"].items()}
    for step in kept:
        if not _is_stable(step, env):
            continue
        if step.app not in result.variables:
            result.variables[step.app] = _variable(step.app, {*result.variables.values()})
            result.steps.append(openings.get(step.app, Step(step.app, "getApp", [step.app])))
        args = [_from_environment(_unmasked(it, step, result), env, result) for it in step.args]
        result.steps.append(replace(step, args=args))
    if not result.steps:
        raise UsageError(
            "The trace has no action since its app last started. Act on the app, or pass --all."
        )
    if len(result.variables) == 1:
        result.variables = dict.fromkeys(result.variables, "app")
    return result


def _is_stable(step: Step, env: Mapping[str, str]) -> bool:
    text = json.dumps(step.args, ensure_ascii=False)
    values = (json.dumps(it, ensure_ascii=False)[1:-1] for it in env)
    quotes_env = any(len(value) >= _SHORTEST_IN_CHECK and value in text for value in values)
    return step.call not in CHECKS or not (MASK in text or quotes_env or _CHANGING.search(text))


def _from_environment(value: Any, env: Mapping[str, str], result: Plan) -> Any:
    """`env` has the name of each variable by its value."""
    match value:
        case dict():
            return {key: _from_environment(item, env, result) for key, item in value.items()}
        case list():
            return [_from_environment(item, env, result) for item in value]
        case tuple():
            return tuple(_from_environment(item, env, result) for item in value)
        case str():
            held = (it for it in env if len(it) >= _SHORTEST_IN_ACTION and it in value)
            if text := max(held, key=len, default=None):
                new = Secret(_variable(f"env {env[text]}", set()), env[text])
                before, _, after = value.partition(text)
                parts = (before, result.secrets.setdefault(new.source, new), after)
                return _from_environment(tuple(filter(None, parts)), env, result)
    return value


def _unmasked(value: Any, step: Step, result: Plan) -> Any:
    if not isinstance(value, str) or MASK not in value:
        return value
    # One field has one password. Keys go wherever the focus is, so each such text is its own.
    place = str(step.args[0]) if step.call == "setValue" else f"step {len(result.steps)}"
    parts: list[str | Secret] = []
    for at, text in enumerate(value.split(MASK)):
        if at:
            number = sum(it.variable.startswith("password") for it in result.secrets.values()) + 1
            variable = "password" if number == 1 else f"password_{number}"
            new = Secret(variable, variable.upper())
            parts.append(result.secrets.setdefault(f"{place} {at}", new))
        parts += [text] if text else []
    return tuple(parts)


def _variable(name: str, taken: set[str]) -> str:
    base = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
    if not base[:1].isalpha() or keyword.iskeyword(base) or base in _TAKEN:
        base = f"app_{base}".rstrip("_")
    while base in taken:
        base += "_"
    return base
