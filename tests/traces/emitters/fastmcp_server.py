"""Serves two tools with fastmcp-extensions on loopback, calls them, and prints the server's spans.

The argument says what the server has: "key and caller", "key" or "caller".
"""

import asyncio
import sys
import time
from typing import Annotated

from fastmcp import Client, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.auth.providers.jwt import StaticTokenVerifier
from fastmcp.utilities.tests import run_server_async
from fastmcp_extensions import TelemetryConfig, ToolTracingConfig, TraceArg, register_tool_call_telemetry
from opentelemetry import trace
from opentelemetry.sdk.trace.export import ConsoleSpanExporter

has_key, has_caller = "key" in sys.argv[1], "caller" in sys.argv[1]
TOKEN = "test-token"

verifier = StaticTokenVerifier({TOKEN: {"client_id": "agent", "iss": "test", "sub": "agent"}})
app = FastMCP("billing", auth=verifier if has_caller else None)


@app.tool
def search_invoices(query: Annotated[str, TraceArg.FINGERPRINT], archived: bool = False) -> str:
    if "invoice" not in query:
        raise ToolError("nothing found")
    return "inv-17"


@app.tool
def get_invoice(invoice_id: str) -> str:
    raise ToolError("the store is down")


tracing = ToolTracingConfig(exporter=ConsoleSpanExporter(), arg_key=bytes(range(100, 132)) if has_key else None)
register_tool_call_telemetry(app, TelemetryConfig(package_name="fastmcp", tool_tracing=tracing))


async def main() -> None:
    async with run_server_async(app) as url, Client(url, auth=TOKEN if has_caller else None) as client:
        # With no session, a new scope starts each half hour, and these calls must share one.
        while time.time() % 1800 > 1790:
            await asyncio.sleep(1)
        for query in ["invoce 2024", "invoice 2024"]:
            await client.call_tool("search_invoices", {"query": query, "archived": True}, raise_on_error=False)
        for _ in range(3):
            await client.call_tool("get_invoice", {"invoice_id": "inv-17"}, raise_on_error=False)
    trace.get_tracer_provider().force_flush()


asyncio.run(main())
