"""Prints the scenario on standard input through the Python SDK's console exporter."""

import json
import sys

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from opentelemetry.sdk.trace.id_generator import IdGenerator

scenario = json.load(sys.stdin.buffer)
session, calls = scenario["session"], scenario["calls"]
span_ids = (int(span["spanId"], 16) for span in [session, *calls])


class ScenarioIds(IdGenerator):
    def generate_trace_id(self) -> int:
        return int(session["traceId"], 16)

    def generate_span_id(self) -> int:
        return next(span_ids)


provider = TracerProvider(resource=Resource({"service.name": "billing"}), id_generator=ScenarioIds())
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter()))
tracer = provider.get_tracer("scenario")

root = tracer.start_span("agent run", start_time=session["time"] * 10**6)
for call in calls:
    span = tracer.start_span(
        f"tools/call {call['tool']}",
        context=trace.set_span_in_context(root),
        kind=trace.SpanKind.SERVER,
        # Python prints NaN bare, which is not JSON.
        attributes={"gen_ai.tool.name": call["tool"], "score": float("nan"), **call["attributes"]},
        start_time=call["time"] * 10**6,
    )
    if call["failed"]:
        span.set_status(trace.StatusCode.ERROR)
    span.end(call["endTime"] * 10**6)
root.end(session["endTime"] * 10**6)
