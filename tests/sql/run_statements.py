"""Runs SQL in a fresh ClickHouse. Reads {"setup", "queries", "parameters"} and prints each query's rows, as JSON."""

import json
import sys

from chdb.session import Session

job = json.load(sys.stdin)
with Session() as session:
    for sql in job["setup"]:
        session.query(sql)
    outputs = [session.query(sql, "JSONEachRow", params=job["parameters"]).bytes() for sql in job["queries"]]
json.dump([[json.loads(line) for line in output.splitlines()] for output in outputs], sys.stdout)
