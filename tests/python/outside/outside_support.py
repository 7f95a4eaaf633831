"""Writes families as a user would."""

import re
from pathlib import Path

from support import ROOT


def code_in(page, number=0):
    """A Python example of the manual, as it stands there."""
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[number]


PAD = code_in("python-schemes.md")
SORT = code_in("protocol.md")


def family(files, folder="mine"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if text.startswith("#!"):
            path.chmod(0o755)
    return Path(folder)


def python_family(source, folder="mine", **files):
    return family({"family.yaml": "python: schemes.py\n", "schemes.py": source, **files}, folder)


def command_family(source, declared=""):
    return family({"family.yaml": f"command: [python3, driver.py]\n{declared}", "driver.py": source})
