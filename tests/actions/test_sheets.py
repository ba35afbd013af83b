"""`setTable` and `setValue` in LibreOffice Calc. The saved file is the judge."""

import json
from xml.etree import ElementTree

import pytest

from glovebox._desktop.settings import write_config
from testbed.calc import SETTINGS_FILE
from testbed.waiting import wait_until

pytestmark = pytest.mark.wide

SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>%s</value></prop></item></oor:items>"""

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}"'
    for prefix, name in [
        *[(it, f"{it}:1.0") for it in ["office", "table", "text", "style"]],
        ("number", "datastyle:1.0"),
        ("of", "of:1.2"),
    ]
)
DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:automatic-styles>
<number:text-style style:name="N1"><number:text-content/></number:text-style>
<number:percentage-style style:name="N3"><number:number number:min-integer-digits="1"/>
<number:text>%</number:text></number:percentage-style>
<style:style style:name="text" style:family="table-cell" style:data-style-name="N1"/>
<style:style style:name="share" style:family="table-cell" style:data-style-name="N3"/>
<style:style style:name="open" style:family="table-cell">
<style:table-cell-properties style:cell-protect="none"/></style:style>
</office:automatic-styles><office:body><office:spreadsheet>
<table:content-validations><table:content-validation table:name="small"
 table:condition="of:cell-content-is-whole-number() and cell-content()&lt;100">
<table:error-message table:message-type="stop" table:display="true"><text:p>Under 100</text:p>
</table:error-message></table:content-validation></table:content-validations>
TABLES</office:spreadsheet></office:body></office:document>"""
COVERED = "<table:covered-table-cell/>"


def element(tag, content="", own="", **attributes):
    given = (f'table:{name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f"<table:{tag} {own} {' '.join(given)}>{content}</table:{tag}>"


def cell(value=None, **attributes):
    if isinstance(value, str):
        own, content = 'office:value-type="string"', f"<text:p>{value}</text:p>"
    else:
        own, content = f'office:value-type="float" office:value="{value}"' * (value is not None), ""
    return element("table-cell", content, own, **attributes)


def row(*cells, **attributes):
    made = (it if str(it).startswith("<") else cell(it) for it in cells)
    return element("table-row", "".join(made), **attributes)


def table(name, *rows, hidden_column=None, **attributes):
    shown = ["collapse" if it == hidden_column else "visible" for it in "ABCDEFGH"]
    columns = "".join(element("table-column", visibility=it) for it in shown)
    return element("table", columns + "".join(rows), name=name, **attributes)


def attributes_of(node):
    return {name.partition("}")[2]: value for name, value in node.attrib.items()}


def content_of(node):
    """A cell's formula, date or number, or else its text."""
    given = attributes_of(node)
    text = "\n".join("".join(line.itertext()) for line in node.iterfind("{*}p"))
    if "date-value" in given:
        return ("date", given["date-value"])
    if "formula" in given:
        return ("formula", given["formula"])
    return float(given["value"]) if "value" in given else text


def block(first, rows):
    """The rows by address, as `Sheet.saved` gives them."""
    return {
        f"{chr(ord(first[0]) + x)}{int(first[1:]) + y}": value
        for y, values in enumerate(rows)
        for x, value in enumerate(values)
        if value not in ("", None)
    }


def set_table(at, rows, **options):
    options = json.dumps({"at": at, **options})
    return f"await app.setTable({{role: 'table'}}, {json.dumps(rows)}, {options});"


def set_value(name, value, **options):
    target = json.dumps({"role": "cell", "name": name})
    return f"await app.setValue({target}, {json.dumps(value)}, {json.dumps(options)});"


class Sheet:
    """A document of one sheet, open in Calc as `app`."""

    def __init__(self, js, desktop, folder, content, locale="en-US"):
        self.js, self.path = js, folder / "sheet.fods"
        self.path.write_text(DOCUMENT.replace("TABLES", content))
        write_config(desktop.env(), SETTINGS_FILE, SETTINGS % locale)
        script = f"""
            const app = await gb.getApp("LibreOffice Calc", {{open: "{self.path}", emit: false}});
            await app.find({{role: "cell", name: "A1"}});
        """
        js(script, timeout=300)

    def saved(self):
        """Saves, and gives the cells that aren't empty by their address."""
        before = self.path.stat().st_mtime_ns
        self.js("await app.pressKey('mod+s')")
        wait_until(lambda: self.path.stat().st_mtime_ns != before, "the file")
        wait_until(lambda: self.path.read_text().endswith("</office:document>"), "its end")
        found, top = {}, 1
        for line in ElementTree.parse(self.path).iterfind(".//{*}table-row"):
            values = []
            for node in line:
                repeated = int(attributes_of(node).get("number-columns-repeated", 1))
                values += [content_of(node)] * repeated
            height = int(attributes_of(line).get("number-rows-repeated", 1))
            found |= block(f"A{top}", [values] * height) if set(values) != {""} else {}
            top += height
        return found


@pytest.fixture
def open_sheet(js, private_desktop, tmp_path):
    return lambda content, **options: Sheet(js, private_desktop, tmp_path, content, **options)


@pytest.mark.parametrize(("locale", "point"), [("en-US", "."), ("de-DE", ",")])
def test_a_string_loses_no_character(open_sheet, js, locale, point):
    formats = [cell(style_name=it) for it in ["text", "text", "share"]]
    sheet = open_sheet(table("One", row(*formats), row(501, 7)), locale=locale)
    lossy = [
        ["00501", "+15550100", "89014103211118510720", "1234567890123456"],
        ["1E5", "1.10", "1,10", "1.000"],
        ["000", "+44-20-7946", "- a (b", "-0"],
    ]
    corrected = ["Apple pie", "App", "TWo (c) teh", 'a "b" it\'s']
    typed = ["42", f"3{point}5", "2027-03-09", "=A6*2", -0.25, 1234567.891, "'7", "0"]
    literal = [["=A1*2", "'x", "42", "'42"], ["plain", "2027-03-09", '="a"', 5]]
    js(set_table("A1", [["007", "+1", 0.5]]))
    js(set_table("A2", [*lossy, corrected]), timeout=120)
    js(set_table("A6", [typed]) + set_table("A7", literal, asText=True), timeout=120)
    assert "A9 went in as text" in js(set_value("A9", "00501")).text
    js(set_value("B9", "=1+1", asText=True) + set_value("C9", 1.5))
    assert "gives an error" in js(set_value("D9", "=nope")).text
    js(set_value("D9", ""))
    assert 'E9 as "' in js(set_table("E9", [["14:30", "$5.00"]])).text
    price = 5 if point == "." else "$5.00"
    assert sheet.saved() == block(
        "A1",
        [
            ["007", "+1", 0.5],
            *lossy,
            corrected,
            [42, 3.5, ("date", "2027-03-09"), ("formula", "of:=[.A6]*2"), *typed[4:6], "7", 0],
            *[[str(value) for value in values] for values in literal],
            ["00501", "=1+1", 1.5, "", "02:30:00 PM" if point == "." else "14:30:00", price],
        ],
    )


def test_a_block_is_set_whole_or_not_at_all(open_sheet, js, fails):
    small = cell(1, content_validation_name="small")
    content = table(
        "One",
        row(cell("Site", number_rows_spanned=2), 11, 12, 13, 14),
        row(COVERED, 21, 22, 23, 24),
        row("north", 31, 32, 33, 34, visibility="collapse"),
        row("south", 41, 42, 43, 44, visibility="filter"),
        row("east", cell("wide", number_columns_spanned=2), COVERED, 53, 54),
        row(cell(0, formula="of:=SUM([.B1:.B2])"), "note", 62, 63, small, 65),
        *[row(number, None, None, None, small) for number in range(7, 62)],
        row(
            *[
                cell(
                    0,
                    formula="of:=1",
                    number_matrix_columns_spanned=2,
                    number_matrix_rows_spanned=1,
                ),
                1,
            ]
        ),
        hidden_column="D",
    )
    sheet = open_sheet(content)
    js(set_value("H1", "The person's last edit"))
    before = sheet.saved()
    for script, cause in [
        (set_table("A2", [["x", 1, 2, 3]]), "A2 under a merged cell"),
        (set_value("A2", "x"), "A2 under a merged cell"),
        (set_table("C1", [[1], [""], [3], [4], [5]]), "C5 under a merged cell"),
        (set_table("A6", [["=SUM(B1:B4)", "note", 2, 3, 500, "a b"]]), "Under 100"),
        (set_table("E6", [[2], ["a b"], [3]]), "Under 100"),
        (set_value("A6", "=1+*("), "A6"),
        (set_table("E6", [[2]] * 55 + [[500]]), "E61"),
        (set_table("B7", [[1, 2, 3, 500 if at == 9 else at] for at in range(15)]), "E16"),
        (set_table("A61", [[1, 2], ["a ", "b"]]), "A62"),
    ]:
        text = fails(script, timeout=120)
        assert cause in text
        assert "Nothing was changed" in text
    assert sheet.saved() == before

    rows = [["Place", 1, 2, 3, 4], ["", 5, 6, 7, 8], ["teh", 9, "", "007", 10]]
    rows += [["", "teh", 11, 12, ""], ["west", "TWo", "", 13, 14]]
    js(set_table("A1", rows), timeout=120)
    outside = {name: it for name, it in before.items() if name[0] > "E" or int(name[1:]) > 5}
    assert sheet.saved() == outside | block("A1", rows)


def test_a_large_block_is_set_across_hidden_cells(open_sheet, js, fails):
    hidden = {3: "collapse", 4: "filter"}
    old = [row(*"abcdef", visibility=hidden.get(at, "visible")) for at in range(1, 16)]
    above = row("a", "b", cell("c", number_rows_spanned=2))
    sheet = open_sheet(table("One", above, row("a", "b", COVERED), *old, hidden_column="D"))
    expected = sheet.saved()
    rows = [[at, "teh", "", f"{at}"] for at in range(1, 15)]
    rows[5][3], rows[6][3], rows[7][0] = "007", "", 0.5
    assert "C2 under a merged cell" in fails(set_table("B2", rows))
    assert sheet.saved() == expected
    js(set_table("B3", rows), timeout=120)
    for name in block("B3", [[0] * 4] * 14):
        del expected[name]
    numbers = [[*it[:3], int(it[3]) if it[3][:1] > "0" else it[3]] for it in rows]
    assert sheet.saved() == expected | block("B3", numbers)


def test_a_protected_cell_stops_the_whole_block(open_sheet, js, fails):
    cells = [cell(1, style_name="open"), "Locked", cell(3, style_name="open")]
    sheet = open_sheet(table("One", row(*cells), row(*cells), protected="true"))
    assert "is protected at B1" in fails(set_table("A1", [[7, 8, 9]], timeout=0))
    assert "is protected at B1" in fails(set_value("B1", 8, timeout=0))
    js(set_table("A2", [[4, "Locked", 6]]))
    assert sheet.saved() == block("A1", [[1, "Locked", 3], [4, "Locked", 6]])
