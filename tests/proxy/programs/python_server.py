"""A server on FastMCP."""

import asyncio
import os

from fastmcp import Context, FastMCP

server = FastMCP("sums", instructions="Add with care.")


@server.tool
def add(a: int, b: int) -> int:
    """Adds two whole numbers."""
    return a + b


@server.tool
async def wait(context: Context) -> str:
    """Reports its process id as progress, and never ends."""
    await context.report_progress(os.getpid())
    await asyncio.Event().wait()
    return ""


server.run(show_banner=False)
