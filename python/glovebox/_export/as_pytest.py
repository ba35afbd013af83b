"""A plan as a test for pytest."""

import inspect
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from glovebox._api.app import App
from glovebox._export import as_js
from glovebox._export.plan import Plan, Secret
from glovebox._trace.store import Step

_FLAGS = {"i": "re.I", "m": "re.M", "s": "re.S"}


def render(plan: Plan, file: Path | None) -> str:
    """An app's folder is named from `file`, so that the test runs in any checkout."""
    body = [f"{secret.variable} = {_read(secret.source)}" for secret in plan.secrets.values()]
    for step in plan.steps:
        body += _statements(step, plan.variables[step.app], file)
    body += [f"expect({plan.variables[step.app]}).to_have_no_errors()" for step in plan.launched]
    code = "".join(f"    {line}\n" for line in body)
    needs = {
        "import os": "os.environ[",
        "import re": "re.compile(",
        "from pathlib import Path": "Path(__file__)",
    }
    standard = "\n".join(line for line, use in needs.items() if use in code)
    own = "from glovebox import expect" * ("expect(" in code)
    head = "\n\n".join(filter(None, ['"""Recorded by glovebox."""', standard, own]))
    name = re.sub(r"\W+", "_", next(iter(plan.variables)).lower(), flags=re.ASCII).strip("_")
    return f"{head}\n\n\ndef test_{name or 'app'}(glovebox_desktop):\n{code}"


def _statements(step: Step, app: str, file: Path | None) -> Iterator[str]:
    handle = f"{app}.window({_literal(step.window)})" if step.window is not None else app
    match step.call, step.args:
        case "getApp", _ if step.command:
            words, env = step.command["words"], step.command["env"]
            arguments = [_literal(words), f"cwd={_folder(step.command['cwd'], file)}"]
            variables = ", ".join(f"{_literal(name)}: {_read(name)}" for name in env)
            arguments += [f"env={{{variables}}}"] * bool(env)
            yield f"{app} = glovebox_desktop.launch({', '.join(arguments)})"
        case "getApp", [name, *rest]:
            opened = f", open={_literal(rest[0]['open'])}" if rest else ""
            yield f"{app} = glovebox_desktop.get_app({_literal(name)}{opened})"
        case "shows", [query]:
            yield f"expect({handle}).to_show({_literal(query)})"
        case "shows", [query, state]:
            yield f"expect({handle}).to_have_state({_literal(query)}, {_literal(state)})"
        case "lacks", [query]:
            yield f"expect({handle}).not_to_show({_literal(query)})"
        case "typeText" | "paste", [target, str() | tuple() as text]:
            yield f"{handle}.focus({_literal(target)})"
            yield f"{handle}.{_snake_case(step.call)}({_literal(text)})"
        case _ if call := _method_call(step):
            yield f"{handle}.{call}"
        case _:
            # A shape that only scripts accept.
            pinned = f".window({as_js.literal(step.window)})" if step.window is not None else ""
            script = f"await (await gb.getApp(args, {{emit: false}})){pinned}.{as_js.call(step)}"
            yield f"result = glovebox_desktop.session.run({_literal(script)}, args={app}.pid)"
            yield "assert result.error is None, result.text"


def _read(variable: str) -> str:
    return f"os.environ[{_literal(variable)}]"


def _method_call(step: Step) -> str | None:
    name = _snake_case(step.call)
    if not (method := getattr(App, name, None)):
        return None
    signature = inspect.signature(method)
    count = sum(it.kind == it.POSITIONAL_OR_KEYWORD for it in signature.parameters.values()) - 1
    values, options = list(step.args), {}
    if len(values) > count and isinstance(values[-1], dict):
        options = {_snake_case(key): value for key, value in values.pop().items()}
    if "timeout" in options:
        options["timeout"] /= 1000
    try:
        signature.bind(None, *values, **options)
    except TypeError:
        return None
    keywords = (f"{key}={_literal(value)}" for key, value in options.items())
    return f"{name}({', '.join([*map(_literal, values), *keywords])})"


def _folder(cwd: str, file: Path | None) -> str:
    if file is None or os.path.commonpath([cwd, file]) in ("/", "/tmp", str(Path.home())):
        return _literal(cwd)
    steps = Path(os.path.relpath(cwd, file.parent)).parts
    below = "/".join(step for step in steps if step != "..")
    parents = ".parent" * (1 + steps.count(".."))
    return f"Path(__file__){parents}" + f" / {_literal(below)}" * bool(below)


def _snake_case(name: str) -> str:
    return re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def _literal(value: Any) -> str:
    match value:
        case Secret(variable):
            return variable
        case str():
            return json.dumps(value, ensure_ascii=False)
        case tuple():
            return " + ".join(map(_literal, value))
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case {"$regexp": [source, letters]}:
            flags = " | ".join(flag for letter, flag in _FLAGS.items() if letter in letters)
            return f"re.compile({_literal(source)}{f', {flags}' * bool(flags)})"
        case dict():
            return f"{{{', '.join(f'{_literal(k)}: {_literal(v)}' for k, v in value.items())}}}"
    return repr(value)
