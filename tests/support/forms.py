"""Driving a probe that logs each value that it keeps, as `kept`."""

import json


class Form:
    def __init__(self, probe, js):
        self.probe, self.js = probe, js

    def keeps(self, name, value):
        self.probe.wait(name, "kept", value=value)
        return self.probe.events(name, "kept")[-1]["value"] == value

    def does(self, code, name, kept):
        """Gives the output, once the app has kept that value with no further action."""
        self.probe.mark()
        text = self.js(code).text
        assert self.keeps(name, kept), text
        return text

    def set(self, name, value, kept=None):
        code = f"await app.setValue('{name}', {json.dumps(value)})"
        return self.does(code, name, value if kept is None else kept)
