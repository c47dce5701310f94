"""Times fastmcp-extensions on the workload given on stdin, with its keys derived beforehand."""

import hashlib
import json
import statistics
import sys
import time
from typing import Annotated

from fastmcp_extensions.otel import _arg_digests as digests


def search_records(
    query: Annotated[str, digests.TraceArg.FINGERPRINT],
    name: Annotated[str, digests.TraceArg.FINGERPRINT],
    workspace_id: Annotated[str, digests.TraceArg.HASH],
    fields: Annotated[list[str], digests.TraceArg.FINGERPRINT],
) -> None:
    """Only its signature matters."""


def main() -> None:
    given = json.load(sys.stdin)
    prefix, caller, calls = given["prefix"], given["caller"], given["calls"]
    classes = digests.classify_tool(search_records, calls[0])
    session = hashlib.sha256(caller["sessionId"].encode()).hexdigest()
    kind, scope = digests.scope_input(caller["principal"], session, "", "", 0)
    keys = digests.derive_keys(bytes(given["key"]), prefix, kind, scope, given["tool"], classes)

    rounds = []
    for _ in range(9):
        start = time.perf_counter()
        records = [digests.build_records(prefix, args, classes, keys) for args in calls]
        rounds.append((time.perf_counter() - start) * 1e6 / len(calls))
    json.dump({"microseconds": statistics.median(rounds), "records": records}, sys.stdout)


main()
