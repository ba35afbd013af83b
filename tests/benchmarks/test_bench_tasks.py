"""Each task's checker passes its reference script, and nothing less."""

import re

import pytest

from bench.tasks import TASKS
from bench.tasks.scripted import reference, run_script
from bench.tasks.task import prepared
from testbed import wait_until

pytestmark = [pytest.mark.linux, pytest.mark.wide, pytest.mark.usefixtures("home")]

# A slip that an agent could make, as a change to the reference script.
SLIPS = {
    "rename_files": ("/^scan_/", "/^scan_1/"),
    "sort_files": ("/^invoice/", "/invoice/"),
    "save_as": (
        'await editor.menu("File", "Save As");',
        'await editor.menu("File", "Save");\\g<0>',
    ),
    "preferences": (", 3)", ", 2)"),
    "replace_all": ("replaceAll", "replace"),
    "two_apps": ("}*${", "}+${"),
    "add_column": ("31", "30"),
    "far_row": ('=== "K-1242");', '=== "K-1242") - 1;'),
    "bulk_entry": ('"Applicants" }', '"Applicants" }, { count: 4 }'),
    "wizard": ('"Projector"', '"Catering"'),
    "remote_desktop": ('["Ticket", number]', '["Owner", number]'),
    "while_typing": ('"Blue"', '"Green"'),
}


def do(task, script):
    reply = run_script(task, script)
    assert not reply.result.is_error, reply.text
    return reply.text


@pytest.mark.parametrize("name", TASKS)
def test_a_task_fails_untouched_and_passes_after_its_reference_script(name):
    with prepared(TASKS[name]) as task:
        assert not re.search(r"glovebox|\bgb\b|\bjs\b|tool", task.prompt.split(" /")[0], re.I)
        assert task.fault(patience=0)
        output = do(task, reference(task))
        assert task.fault(patience=30) is None, output


@pytest.mark.parametrize("name", TASKS)
def test_a_wrongly_done_task_fails(name):
    right, wrong = SLIPS[name]
    with prepared(TASKS[name]) as task:
        untouched = task.outcome()
        do(task, re.sub(re.escape(right), wrong, reference(task)))
        wait_until(lambda: task.outcome() != untouched, "the app to store something")
        assert task.fault(patience=0.5)
