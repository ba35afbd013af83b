"""What every probe app shows and logs. Each log line is `{"widget", "event", ...}`.

| widget   | name          | events                                                             |
|----------|---------------|--------------------------------------------------------------------|
| button   | Press         | click                                                              |
| disabled | Locked        | click (never)                                                      |
| opener   | Ask           | opens the modal dialog "Question": entry Answer, OK, Cancel        |
| dialog   | Question      | open; close (value: the answer, or null if cancelled)              |
| check    | Agree         | change (value)                                                     |
| entry    | Name          | change (value)                                                     |
| password | Secret        | change (value)                                                     |
| readonly | Serial        | change (never)                                                     |
| text     | Notes         | change (value)                                                     |
| slider   | Volume        | change (value, 0 to 100)                                           |
| spin     | Count         | change (value, 0 to 100)                                           |
| combo    | Colour        | change (value)                                                     |
| table    | People        | select (value: the row's first cell); on Qt, edit (value)          |
| shelf    | Shelf         | scroll (value); click (value: "Item 1" to "Item 29", then "Far")   |
| pad      | Pad           | press (x, y, button, count, modifiers), move, release, wheel       |
| hover    | Hover here    | enter                                                              |
| context  | Tag           | open: its context menu, whose items log as `menu`                  |
| menu     | File          | choose (value)                                                     |
| window   |               | layout (x, y, scale of the form), key (key, modifiers), close      |
"""

import json
import sys

WIDTH, HEIGHT = 640, 440

BOXES = {
    "button": (10, 10, 100, 36),
    "disabled": (120, 10, 100, 36),
    "opener": (230, 10, 100, 36),
    "check": (340, 10, 90, 36),
    "hover": (440, 10, 90, 36),
    "context": (540, 10, 90, 36),
    "entry": (10, 60, 200, 36),
    "password": (220, 60, 200, 36),
    "readonly": (430, 60, 200, 36),
    "slider": (10, 110, 200, 36),
    "spin": (220, 110, 200, 36),
    "combo": (430, 110, 200, 36),
    "text": (10, 160, 305, 130),
    "pad": (325, 160, 305, 130),
    "table": (10, 300, 305, 130),
    "shelf": (325, 300, 305, 130),
}

NAMES = {
    "button": "Press",
    "disabled": "Locked",
    "opener": "Ask",
    "check": "Agree",
    "hover": "Hover here",
    "context": "Tag",
    "entry": "Name",
    "password": "Secret",
    "readonly": "Serial",
    "slider": "Volume",
    "spin": "Count",
    "combo": "Colour",
    "text": "Notes",
    "pad": "Pad",
    "table": "People",
    "shelf": "Shelf",
}

SERIAL = "A-1"
COLOURS = ["Red", "Green", "Blue"]
COLUMNS = ["Person", "Age"]
ROWS = [[f"Person {n}", str(20 + n)] for n in range(1, 21)]
SHELF = [f"Item {n}" for n in range(1, 30)] + ["Far"]
CONTEXT_MENU = {"Copy tag": None, "Remove tag": None}
MENU_BAR = {"File": {"New": None, "Export": {"As text": None, "As image": None}}}


def log(widget, event, **fields):
    """A probe is run as `script TOOLKIT LOG TITLE`."""
    with open(sys.argv[2], "a") as file:
        file.write(json.dumps({"widget": widget, "event": event, **fields}) + "\n")


def held(state, masks):
    """The names of the modifiers in `state`, given the toolkit's masks for Alt, Ctrl and Shift."""
    return [
        name for name, mask in zip(["alt", "ctrl", "shift"], masks, strict=True) if state & mask
    ]


def coalesced(schedule, report):
    """A callback that runs `report` once for a burst of calls, so long typing logs little."""
    pending = []

    def flush():
        pending.clear()
        report()

    def call(*_):
        if not pending:
            pending.append(True)
            schedule(30, flush)

    return call
