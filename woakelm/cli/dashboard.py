"""Start the dashboard."""

import os
import runpy
import socket
import sys
from pathlib import Path

from woakelm.cli.interrupts import ending_at_once, leave
from woakelm.errors import SettingsError
from woakelm.serving import SHARED_VARIABLE, is_local


def open_dashboard(host: str, port: int | None, browser: bool, shared: bool) -> None:
    shared = shared or not is_local(host)
    port = _free_port(host, port)
    options = [f"--server.address={host}", f"--server.port={port}", f"--server.headless={not browser}"]
    if shared:
        os.environ[SHARED_VARIABLE] = "1"
        options.append("--server.allowedHosts=*")  # visitors come by names that are not known here
    audience = "Each visitor sees only their own work." if shared else "Only this computer can reach it."
    # As `python -m streamlit`, but in this process, so that a signal to it ends the server.
    sys.argv = ["streamlit", "run", str(_app_path()), *options]
    with ending_at_once(code=0):
        print(f"WOA-KELM is at http://{_name_to_visit(host)}:{port}  {audience} Ctrl-C ends it.", flush=True)
        try:
            runpy.run_module("streamlit", run_name="__main__")
        except SystemExit as ending:  # Python would now wait for the threads of a run
            leave(1 if ending.code else 0)


def _name_to_visit(host: str) -> str:
    """A browser on Windows cannot visit the address that stands for all addresses."""
    if host in ("0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def _app_path() -> Path:
    """A wheel carries the dashboard inside the package; a checkout has it beside the package."""
    package = Path(__file__).parents[1]
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def _free_port(host: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else range(8501, 8601):
        try:
            socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ).close()
        except OSError as error:
            cause = error.strerror
        else:
            return port
    raise SettingsError(f"The dashboard cannot listen on {host}: {cause}. Give another --host or --port.")
