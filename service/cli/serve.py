"""`curveproof serve`."""

from pathlib import Path
from typing import Annotated

import typer

from curveproof.service.cli import command


@command("curveproof serve --port 8080 --data ./curveproof-data")
def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on. [default: 8080]")] = None,
    data: Annotated[
        Path | None,
        typer.Option(help="The folder for the database and cache. [default: curveproof-data]"),
    ] = None,
) -> None:
    """Run the web service. CURVEPROOF_* variables set the rest: see docs/self-hosting.md."""
    from curveproof.service.settings import load_settings
    from curveproof.service.web.server import serve

    serve(load_settings(host=host, port=port, data=data))
