"""Set up a private environment in .venv, then open the dashboard or run the tests. It needs only Python.

python start.py [OPTIONS OF woakelm]
python start.py test [OPTIONS OF pytest]
"""

from __future__ import annotations  # so that an old Python gets as far as the message about it

import hashlib
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(extra: str) -> None:
    """Only when the dependencies have changed, so that later starts are quick and work offline."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = ENVIRONMENT / f"installed-{extra}-{hashlib.sha256(lists + bytes(ROOT)).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up. The first time takes a few minutes.", flush=True)
    if Path(sys.prefix).resolve() != ENVIRONMENT:  # Windows cannot replace a Python that is running
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"], cwd=ROOT):
        sys.exit("The dependencies could not be installed. The first start needs a package index.")
    stamp.touch()


def hand_over(*arguments: str, folder: Path | None = None) -> int:
    """The child hears Ctrl-C itself, and must be left to finish any file that it is writing."""
    with subprocess.Popen([PYTHON, "-m", *arguments], cwd=folder) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("WOA-KELM needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("test")
        return hand_over("pytest", *arguments[1:], folder=ROOT)
    install("onnx")
    return hand_over("woakelm", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
