"""`curveproof serve-adapter`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from curveproof.engine.errors import CurveproofError
from curveproof.service.cli import command
from curveproof.service.cli._checking import Adapter


@command("curveproof serve-adapter --port 8081 -- python my_adapter.py")
def serve_adapter(
    target: Annotated[list[str] | None, typer.Argument(help="-- COMMAND...")] = None,
    adapter: Adapter = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8081,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for one reply.")] = 20,
) -> None:
    """Serve a stdio adapter as an HTTP endpoint."""
    from curveproof.conformance.adapters.support.programs import Program, prepare_adapter
    from curveproof.conformance.transports.adapter_server import make_adapter_server
    from curveproof.conformance.transports.command import CommandTransport

    if bool(target) == bool(adapter):
        raise CurveproofError("give one of: --adapter NAME, or -- COMMAND")
    with ExitStack() as cleanup:
        program = prepare_adapter(adapter, cleanup) if adapter else Program(target or [])
        transport = CommandTransport(program.command, timeout, folder=program.folder)
        cleanup.callback(transport.close)
        server = make_adapter_server(transport, host, port)
        address = f"[{host}]" if ":" in host else host
        print(f"Serving the adapter at http://{address}:{server.port}/", flush=True)
        server.serve_forever()
