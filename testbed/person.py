import time

APPROVAL = "^glovebox approval$"


class Person:
    """Someone at the desktop's own keyboard and mouse."""

    def __init__(self, desktop):
        self.desktop = desktop

    def xdotool(self, *arguments):
        return self.desktop.run("xdotool", *arguments).strip()

    def type(self, text, delay_ms=12):
        self.xdotool("type", "--delay", delay_ms, "--", text)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def move(self, x, y, window=None):
        """Moves to a point of the screen, or of `window`."""
        self.xdotool("mousemove", *(["--window", window] if window else []), x, y)

    def click(self, x, y, window=None, button=1):
        self.move(x, y, window)
        self.xdotool("click", button)

    def switch_to(self, window):
        self.xdotool("windowactivate", "--sync", window)

    def pointer(self):
        place = dict(field.split(":") for field in self.xdotool("getmouselocation").split())
        return int(place["x"]), int(place["y"])

    def active_window(self):
        """`None` between one window and the next."""
        found = self.desktop.run("xdotool", "getactivewindow", check=False)
        return int(found) if found else None

    def answer(self, choice):
        """Clicks "session", "always" or "deny" in the approval dialog, once it takes clicks."""
        dialog = self.desktop.wait_for_window(APPROVAL)
        fields = self.xdotool("getwindowgeometry", "--shell", dialog).split()
        size = {name: int(value) for name, value in (field.split("=") for field in fields)}
        x = size["WIDTH"] * (2 * ["session", "always", "deny"].index(choice) + 1) // 6
        for _ in range(30):
            time.sleep(0.6)
            if str(dialog) not in self.dialogs():
                return
            self.click(x, size["HEIGHT"] - 35, dialog)
        raise AssertionError("the dialog took no click")

    def dialogs(self):
        search = ["xdotool", "search", "--onlyvisible", "--name", APPROVAL]
        return self.desktop.run(*search, check=False).split()
