"""LibreOffice Calc, with a CSV file open."""

import json

from glovebox._desktop.settings import write_config

SETTINGS_FILE = "libreoffice/4/user/registrymodifications.xcu"
# On a fresh profile, the tip of the day opens at a moment of its own choosing.
NO_TIPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item></oor:items>"""


def turn_tips_off(desktop):
    write_config(desktop.env(), SETTINGS_FILE, NO_TIPS)


def open_in_calc(js, desktop, path):
    """Binds `app`, once the sheet shows."""
    turn_tips_off(desktop)
    script = f"""
        const app = await gb.getApp("LibreOffice Calc", {{open: {json.dumps(str(path))}}});
        await app.click({{role: "button", name: "OK"}}, {{timeout: 60000}});
        await app.waitFor({{role: "cell", name: "A1", value: /./}}, {{timeout: 180000}});
    """
    js(script, timeout=300)
