"""Usage: /usr/bin/python3 uno_client.py PIPE

Takes `["write" | "read", rows]`, goes cell by cell from A1, and gives `[rows, seconds]`.
"""

import json
import sys
import time

import uno


def main() -> None:
    verb, rows = json.load(sys.stdin)
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext(
        "com.sun.star.bridge.UnoUrlResolver", local
    )
    office = resolver.resolve(f"uno:pipe,name={sys.argv[1]};urp;StarOffice.ComponentContext")
    desktop = office.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", office)
    cell = desktop.Components.createEnumeration().nextElement().Sheets[0].getCellByPosition

    started = time.perf_counter()
    if verb == "write":
        for y, numbers in enumerate(rows):
            for x, number in enumerate(numbers):
                cell(x, y).Value = number
    read = [[cell(x, y).Value for x in range(len(numbers))] for y, numbers in enumerate(rows)]
    print(json.dumps([read, time.perf_counter() - started]))


if __name__ == "__main__":
    main()
