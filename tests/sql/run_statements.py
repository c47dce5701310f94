"""Runs SQL in a fresh ClickHouse. Reads {"statements", "parameters"} and prints each statement's rows, as JSON."""

import json
import sys

from chdb.session import Session

job = json.load(sys.stdin)
with Session() as session:
    outputs = [session.query(sql, "JSONEachRow", params=job["parameters"]).bytes() for sql in job["statements"]]
json.dump([[json.loads(line) for line in output.splitlines()] for output in outputs], sys.stdout)
