"""FastMCP's search proxy, as its documentation sets it up, for the settings file that is the argument."""

import json
import sys
from pathlib import Path

from fastmcp.server import create_proxy
from fastmcp.server.transforms.search import BM25SearchTransform

proxy = create_proxy(json.loads(Path(sys.argv[1]).read_text()))
proxy.add_transform(BM25SearchTransform())
proxy.run(show_banner=False, log_level="ERROR")
