"""The helper executable that ships in the package."""

from pathlib import Path

EXECUTABLE = Path(__file__).parent / "_bin" / "glovebox-helper"
