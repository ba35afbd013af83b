"""The files that apps open, and the settings that keep them offline and free of first-run tips."""

import zipfile
from pathlib import Path

from PIL import Image

_PROSE = [
    "The harbour opens at dawn, when the first ferry leaves for the northern islands.",
    "Passengers with bicycles should board through the lower gate.",
    "Tickets bought online remain valid until midnight.",
]
_ROWS = [["Region", "Spring", "Autumn"], ["Coast", "1250", "980"], ["Valley", "640", "715"]]
_OFFICE = """<?xml version="1.0"?>
<office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.{kind}"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
 xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0">
<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""


def _each(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def _cells(row: list[str]) -> str:
    return _each("table:table-cell", [_each("text:p", [cell]) for cell in row])


_LETTER = (
    f'<text:h text:outline-level="1">Ferry timetable</text:h>{_each("text:p", _PROSE)}'
    f"<text:list>{_each('text:list-item', [_each('text:p', ['Bring warm clothing'])])}</text:list>"
    '<table:table><table:table-column table:number-columns-repeated="3"/>'
    f"{_each('table:table-row', [_cells(row) for row in _ROWS])}</table:table>"
)
_SLIDE = (
    '<draw:page><draw:frame svg:x="2cm" svg:y="2cm" svg:width="24cm" svg:height="9cm">'
    f"<draw:text-box>{_each('text:p', _PROSE)}</draw:text-box></draw:frame></draw:page>"
)
_PAGE = (
    "<!doctype html><title>Ferries</title><h1>Ferry timetable</h1>"
    f"{_each('p', _PROSE[:2])}<div>{_PROSE[2]} <a href='#fares'>Current fares</a> apply.</div>"
    f"<table>{_each('tr', [_each('td', row) for row in _ROWS])}</table>"
    "<label>Surname <input value='Lindqvist'></label> <button>Reserve seats</button>"
    "<select><option>Morning<option>Evening</select><p hidden>Cancelled sailings</p>"
)
_TRANSLATIONS = (
    '<TS version="2.1" language="de"><context><name>Booking</name>'
    + _each("message", [f"<source>{line}</source><translation/>" for line in _PROSE])
    + "</context></TS>"
)
FILES = {
    "notes.txt": "\n".join(_PROSE) + "\n",
    "revised.txt": "\n".join(_PROSE[1:]) + "\nDogs travel free of charge.\n",
    "sales.csv": "".join(",".join(row) + "\n" for row in _ROWS),
    "letter.fodt": _OFFICE.format(kind="text", body=_LETTER),
    "slides.fodp": _OFFICE.format(kind="presentation", body=_SLIDE),
    "ferries.html": _PAGE,
    "booking.ts": _TRANSLATIONS,
}

_LIBREOFFICE = {
    "/org.openoffice.Office.Common/Misc": {"ShowTipOfTheDay": "false", "FirstRun": "false"},
    "/org.openoffice.Setup/Product": {"ooSetupLastVersion": "99.9"},
}
# Each is added to the end of its file, under XDG_CONFIG_HOME.
_SETTINGS = {
    "glib-2.0/settings/keyfile": "[org/gnome/calculator]\nrefresh-interval=0\n",
    # With no icon theme, their toolbars are blank.
    "pcmanfm-qt/default/settings.conf": "[System]\nFallbackIconThemeName=breeze\n",
    "lximage-qt/settings.conf": "[General]\nfallbackIconTheme=breeze\n",
    "GIMP/2.10/gimprc": "(check-updates no)\n",
    "libreoffice/4/user/registrymodifications.xcu": (
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
        + "".join(
            f'<item oor:path="{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
            for path, settings in _LIBREOFFICE.items()
            for name, value in settings.items()
        )
        + "</oor:items>"
    ),
}


def write_files(home: Path) -> None:
    for name, text in FILES.items():
        (home / name).write_text(text)
    (home / "Projects").mkdir()
    (home / "guide.pdf").write_bytes(_pdf(_PROSE))
    Image.radial_gradient("L").resize((640, 480)).save(home / "picture.png")
    with zipfile.ZipFile(home / "archive.zip", "w") as archive:
        for name in ["notes.txt", "sales.csv", "ferries.html"]:
            archive.write(home / name, name)


def write_settings(config: Path) -> None:
    for name, text in _SETTINGS.items():
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        with (config / name).open("a") as file:
            file.write(text)


def _pdf(lines: list[str]) -> bytes:
    text = "BT /F 12 Tf 20 TL 40 260 Td " + " ".join(f"({line})'" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 520 300]/Contents 4 0 R"
        "/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode()
