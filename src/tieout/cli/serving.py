"""The `serve` command."""

from typing import Annotated

import typer

from tieout.cli.options import Location
from tieout.cli.terminal import notify


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs TIEOUT_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    location: Location = None,
) -> None:
    """Start the web app and the HTTP API."""
    from tieout.web import server

    server.serve(location, host, port, lambda url: notify(f"tieout is at {url} (Ctrl+C stops it)"))
