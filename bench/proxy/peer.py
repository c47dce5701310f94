"""FastMCP's search proxy for the settings file that is the argument.

Given the whole file, `create_proxy` starts every server again for each request. So it gets a connected client for each.
"""

import asyncio
import json
import sys
from contextlib import AsyncExitStack
from pathlib import Path

from fastmcp import Client, FastMCP
from fastmcp.client.transports import StdioTransport
from fastmcp.server import create_proxy
from fastmcp.server.transforms.search import BM25SearchTransform


async def serve(entries: dict[str, dict]) -> None:
    clients = {name: Client(StdioTransport(**entry), mode="legacy") for name, entry in entries.items()}
    async with AsyncExitStack() as stack:
        await asyncio.gather(*map(stack.enter_async_context, clients.values()))
        proxy = FastMCP("proxy", transforms=[BM25SearchTransform()])
        for name, client in clients.items():
            proxy.mount(create_proxy(client), namespace=name)
        await proxy.run_async(show_banner=False, log_level="ERROR")


asyncio.run(serve(json.loads(Path(sys.argv[1]).read_text())["mcpServers"]))
