"""The `woakelm` command."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from woakelm.cli.batch import batch
from woakelm.cli.compare import compare
from woakelm.cli.dashboard import open_dashboard
from woakelm.cli.inspect import inspect
from woakelm.cli.interrupts import ending_at_once
from woakelm.cli.terminal import tolerate_any_code_page, warn
from woakelm.cli.tune import tune
from woakelm.cli.use import export, predict
from woakelm.cli.vote import vote
from woakelm.errors import OUT_OF_MEMORY, WoaKelmError
from woakelm.serving import LOCAL_ADDRESS

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (inspect, tune, predict, export, compare, vote, batch):
    app.command()(command)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="Address to listen on. Any other makes it shared.")
    ] = LOCAL_ADDRESS,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="[default: the first free from 8501]")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    shared: Annotated[
        bool, typer.Option("--shared", help="Keep visitors apart behind a reverse proxy.")
    ] = False,
) -> None:
    """Tune a kernel extreme learning machine on plant data. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        open_dashboard(host, port, not no_browser, shared)


def main() -> None:
    tolerate_any_code_page()
    atexit.register(gc.freeze)  # spares a last search for garbage among all that the libraries hold
    try:
        with ending_at_once():
            app(prog_name="woakelm")
    except WoaKelmError as error:
        warn(f"Error: {error}")
        sys.exit(2)
    except MemoryError:
        warn(f"Error: {OUT_OF_MEMORY}")
        sys.exit(2)
