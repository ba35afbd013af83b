"""A trace as one HTML file. It has no script, and loads nothing."""

import base64
import html
import json
import re
import struct
from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template

from glovebox._terminal import counted, printable
from glovebox._trace.store import Part, Record

_ARROW = '<svg class="cursor" style="left:{:.2%};top:{:.2%}"><use href="#arrow"/></svg>'
_DIFF_LINE = re.compile(r"[-+~>]\s*\d+[- ,]")
_MARKS = {"+": "added", "-": "removed", "~": "changed", ">": "changed"}


def render(records: Sequence[Record], failure: str | None = None) -> str:
    """`failure` is that of a test. By default the page opens with that of the last call."""
    failure = failure or records[-1].message
    first = records[0]
    facts = [
        first.desktop,
        first.time[:10],
        counted(len(records), "call"),
        counted(sum(record.actions for record in records), "action"),
    ]
    if failed := sum(record.error is not None for record in records):
        facts.append(f"{failed} failed")
    if missing := records[-1].number - len(records):
        facts.append(f"{counted(missing, 'other call')} not kept")
    template = Template((files("glovebox._trace") / "page.html").read_text(encoding="utf-8"))
    return template.substitute(
        session=_text(first.session),
        facts=_text(" · ".join(facts)),
        failure=f'<pre class="failure">\n{_text(failure)}</pre>' if failure else "",
        links="\n".join(map(_link, records)),
        calls="\n".join(line for record in records for line in _call(record)),
    )


def _link(record: Record) -> str:
    start = (record.code or "(withheld)").strip().partition("\n")[0][:80]
    number = _text(record.number)
    return f'<a href="#call-{number}" class="{_state(record)}"><b>{number}</b> {_text(start)}</a>'


def _call(record: Record) -> Iterator[str]:
    facts = [record.time[11:19] + " UTC", f"{record.ms} ms", counted(record.actions, "action")]
    if record.error:
        facts.append(f"failed: {record.error}")
    yield f'<section id="call-{_text(record.number)}" class="{_state(record)}">'
    yield f"<h2>Call {_text(record.number)} <small>{_text(' · '.join(facts))}</small></h2>"
    if record.code is None:
        yield '<p class="note">The script is withheld: it may hold the parts of a password.</p>'
    else:
        yield f'<pre class="code">\n{_text(record.code)}</pre>'
    for part in record.output:
        yield _figure(part) if part.png else f'<pre class="output">\n{_output(part.text)}</pre>'
    for step in record.steps or []:
        if step.tree:
            arguments = json.dumps(step.args, ensure_ascii=False)[1:-1][:200]
            yield _details(f"The tree before {step.call}({arguments})", step.tree)
    for app, log in record.logs.items():
        yield _details(f"The log of {app}", log)
    if record.profile:
        yield _details("Where the time went", record.profile)
    if record.frames:
        yield f'<div class="frames">{"".join(map(_figure, record.frames))}</div>'
    if record.images_left_out:
        left_out = counted(record.images_left_out, "image")
        yield f'<p class="note">{_text(left_out)} not kept: the call reached its size limit.</p>'
    yield "</section>"


def _details(title: str, text: str) -> str:
    return f"<details><summary>{_text(title)}</summary><pre>\n{_text(text)}</pre></details>"


def _output(text: str) -> str:
    lines = []
    for line in text.split("\n"):
        mark = _MARKS.get(line[:1]) if _DIFF_LINE.match(line) else None
        lines.append(f'<span class="{mark}">{_text(line)}</span>' if mark else _text(line))
    return "\n".join(lines)


def _figure(part: Part) -> str:
    png, cursor = part.png or "", ""
    if part.point:
        width, height = struct.unpack(">16xII", base64.b64decode(png[:32]))
        x, y = part.point
        if 0 <= x < width and 0 <= y < height:
            cursor = _ARROW.format(x / width, y / height)
    caption = _text(part.text or "screenshot")
    image = f'<img alt="{caption}" src="data:image/png;base64,{html.escape(png)}">'
    content = f"<div>{image}{cursor}</div><figcaption>{caption}</figcaption>"
    # Focus, which a click gives, shows the image at its full size.
    return f'<figure tabindex="0">{content}</figure>'


def _state(record: Record) -> str:
    return "failed" if record.error else "done"


def _text(value: object) -> str:
    return html.escape(printable(str(value).replace("\r\n", "\n")))
