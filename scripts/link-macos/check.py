"""Checks Mach-O files for what would keep macOS from loading them.

usage: check.py LLVM_TOOLS_FOLDER FILE...
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# What the frameworks, the Objective-C runtime and Python supply. Anything else is missing code.
SUPPLIED = re.compile(
    r"_+(k?(AX|CF|CG|TIS)|NS|LM|UC|Py|OBJC_|objc_|(class|object|sel|method|protocol|ivar)_)"
)
# From macOS 27, the loader refuses a file in which one of these tables isn't aligned to 8 bytes.
TABLES = ("symoff", "stroff")


def faults(tools: Path, file: str) -> Iterator[str]:
    def output(tool: str, *flags: str) -> str:
        return subprocess.check_output([tools / tool, *flags, file], text=True)

    headers = output("llvm-objdump", "--macho", "--private-headers")
    fields = dict(re.findall(r"(?m)^ *(\w+) (\S+)$", headers))
    if " ARM64 " not in headers:
        yield "it is not for arm64"
    if fields["minos"] != os.environ["MACOSX_DEPLOYMENT_TARGET"]:
        yield f"it asks for macOS {fields['minos']}"
    if "LC_CODE_SIGNATURE" not in headers:
        yield "it has no signature, which arm64 needs"
    yield from (f"{table} is misaligned" for table in TABLES if int(fields[table]) % 8)
    unbound = re.findall(r"(\S+) \(dynamically looked up\)", output("llvm-nm", "-m", "-u"))
    if not unbound:
        yield "it calls no framework and no Python, so its symbols were misread"
    yield from (f"nothing defines {name}" for name in unbound if not SUPPLIED.match(name))


def main() -> int:
    tools, *files = sys.argv[1:]
    found = {file: list(faults(Path(tools), file)) for file in files}
    for file, its_faults in found.items():
        print(f"{Path(file).name}: {'; '.join(its_faults) or 'ok'}")
    return int(any(found.values()))


if __name__ == "__main__":
    sys.exit(main())
