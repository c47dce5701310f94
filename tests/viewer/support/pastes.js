// One pair of records as it is copied from trace UIs, databases, spreadsheets and terminals.

import { inspect } from "node:util";

// "Contacts" and "contact" in the record format's test vectors.
export const [A, B] = ["04002802000000000009000808000000", "00002802000000000009000008000800"];
export const [EQ_A, EQ_B] = ["01a27fdde5ccc0985037b874b853d796", "ab".repeat(16)];
export const [ID_A, ID_B] = ["9f3c1d7be2a84c65b0d19e7f5a3c8b21", "5e8a7c1f3b9d4e62a7f0c3d8b1e59a47"];
export const [recordA, recordB] = [JSON.stringify({ eq: EQ_A, fp: A }), JSON.stringify({ eq: EQ_B, fp: B })];
export const SIMILAR = /Similar\. 6 shared bits of 9.*2 only in.*1 only in/s;

const PLACE = { scope: "ba5c45977e11f294", tool: "search", argument: "q" };
const FIRST = { ...PLACE, value: "Contacts", id: ID_A, eq: EQ_A, fp: A, record: recordA };
const SECOND = { ...PLACE, value: "contact", id: ID_B, eq: EQ_B, fp: B, record: recordB };

const both = (write, other = {}, between = "\n") => [FIRST, { ...SECOND, ...other }].map(write).join(between);
const csv = (text) => `"${text.replaceAll('"', '""')}"`;
const pretty = (value) => JSON.stringify(value, null, 2);
const padded = (id) => id.slice(16).padStart(32, "0");
const attributes = ({ scope, tool, argument, record }) => ({
  "gen_ai.tool.name": tool,
  [`toolsift.arg.${argument}`]: record,
  "toolsift.arg_key_scope": "conversation",
  "toolsift.arg_scope_id": scope,
  "toolsift.result_eq": ID_A,
});
const eachAttribute = (call, write, between = "\n") => Object.entries(attributes(call)).map(write).join(between);
const tree = ({ scope, tool, argument, record }) => ({
  gen_ai: { tool: { call: { id: "c1" }, name: tool } },
  toolsift: { arg: { [argument]: record }, arg_scope_id: scope },
});
const collector = (call) =>
  `ScopeSpans #0\nInstrumentationScope toolsift 0.1.0\nSpan #0\n    Trace ID       : ${call.id}\n` +
  `    Name           : tools/call ${call.tool}\nAttributes:\n     -> mcp.method.name: Str(tools/call)\n` +
  eachAttribute(call, ([key, value]) => `     -> ${key}: Str(${value})`);

/** Forms that name a value's scope, tool and argument: what they write of one call, and any heading above. */
const WITH_PLACES = {
  "the Collector's detailed text": [collector],
  "the same through Docker": [(call) => collector(call).replace(/^/gm, "otel-1  | ")],
  "the Collector's normal text": [
    (call) => `tools/call ${call.tool} ${call.id} ${eachAttribute(call, (it) => it.join("="), " ")}`,
  ],
  "Jaeger's table": [(call) => eachAttribute(call, (it) => it.join("\t"))],
  "Jaeger's table, unfolded": [
    (call) => eachAttribute(call, (it) => it.join("\n")).replace(/([{,])"(\w+)":/g, "$1\n$2: "),
  ],
  "Jaeger's tags": [(call) => eachAttribute(call, ([key, value]) => pretty({ key, type: "string", value }))],
  "OTLP's attributes": [
    (call) => eachAttribute(call, ([key, stringValue]) => pretty({ key, value: { stringValue } }), ","),
  ],
  "Grafana's attributes": [(call) => eachAttribute(call, ([key, value]) => `${key}\t\n"${value}"`)],
  "Datadog's JSON": [(call) => pretty(tree(call))],
  "Datadog's tree": [(call) => pretty(tree({ ...call, record: JSON.parse(call.record) })).replace(/[":,]/g, "")],
  "Datadog's query": [(call) => eachAttribute(call, ([key, value]) => `@${key}:${JSON.stringify(value)}`, " ")],
  "Loki's labels": [(call) => eachAttribute(call, ([key, value]) => `${key.replaceAll(".", "_")}\t${value}`)],
  "Node's console": [(call) => inspect({ traceId: call.id, attributes: attributes(call) })],
  "a span's attributes": [(call) => JSON.stringify(attributes(call))],
  "rows as JSON": [
    ({ id, scope, tool, argument, eq, fp }) => JSON.stringify({ id, scope_id: scope, tool, argument, eq, fp }),
  ],
  logfmt: [
    ({ id, scope, tool, argument, eq, fp }) => `${id} scope=${scope} tool=${tool} arg=${argument} fp=${fp} eq=${eq}`,
  ],
  "psql's expanded rows": [
    ({ scope, tool, argument, fp }) =>
      `-[ RECORD 1 ]---\nscope_id | ${scope}\ntool     | ${tool}\nargument | ${argument}\nfp       | ${fp}`,
  ],
  "ClickHouse's vertical rows": [
    ({ scope, tool, argument, eq, fp }) =>
      `Row 1:\n──────\nscope_id: ${scope}\ntool:     ${tool}\nargument: ${argument}\neq:       ${eq}\nfp:       ${fp}\n`,
  ],
  "a CSV export": [
    ({ id, scope, tool, argument, record }) => [id, scope, tool, argument, record].map(csv).join(),
    '\ufeff"Trace ID","@toolsift.arg_scope_id","@gen_ai.tool.name","Argument","Record"\n',
  ],
  psql: [
    ({ scope, tool, argument, eq, fp }) => ` ${scope} | ${tool} | ${argument} | ${eq} | ${fp}`,
    " scope_id | tool | argument | eq | fp\n------+------+---+---+---\n",
  ],
  "a spreadsheet, by argument": [
    ({ scope, tool, argument, fp }) => [argument, tool, scope, fp].join("\t"),
    "argument\ttool\tscope\tfp\n",
  ],
};

const inPlaces = (other) =>
  Object.fromEntries(
    Object.entries(WITH_PLACES).map(([name, [write, heading = ""]]) => [
      `${name}, ${inspect(other)}`,
      heading + both(write, other),
    ]),
  );

const ALONE = {
  "on one line": `${A} ${B}`,
  "quoted, in capitals": `  "${A.toUpperCase()}",\r\n\t'0x${B}'  `,
  "from a word processor": `“${A}”\u00a0\u200b‘${B}’`,
  "an array": pretty([A, B]),
  "jq's output, with a null": `"${A}"\nnull\n"${B}"`,
  "in a fence": `\`\`\`json\n${recordA}\n${recordB}\n\`\`\``,
  "records side by side": recordA + recordB,
  "a record and digits": `${recordA}\n${B}`,
  "records in capitals": both(({ record }) => record.toUpperCase()),
  "an array of records": pretty([recordA, recordB].map((it) => JSON.parse(it))),
  "JSON within JSON": JSON.stringify(pretty([recordA, recordB])),
  "CSV cells": both(({ record }) => csv(record), {}, ","),
  HTML: `${recordA} ${recordB}`.replaceAll('"', "&quot;"),
  ".NET's escapes": `${recordA} ${recordB}`.replaceAll('"', "\\u0022"),
  Python: both(({ eq, fp }) => `{'digest': '${eq}', 'similarity': '${fp}'}`),
  "flattened members": both(({ eq, fp }) => `arg.name.eq\t${eq}\narg.name.fp\t${fp}`),
  "members on their own lines": both(({ eq, fp }) => `fp: ${fp}\neq: ${eq}`),
  "the same through Docker": both(({ eq, fp }) => `app | eq: ${eq}\napp | fp: ${fp}`),
  "rows with their value": both(({ value, eq, fp }) => JSON.stringify({ value, eq, fp })),
  "rows with no value": both(({ eq, fp }) => JSON.stringify({ value: null, eq, fp })),
  "rows with their value last": both(({ value, eq, fp }) => pretty({ fp, eq, value: [value, { a: "}" }] })),
  "an id, then a record": both(({ id, record }) => `${id}\t${record}`),
  "an id, then a label": both(({ id, fp }) => `${id} fp=${fp}`),
  "an id above each": both(({ id, fp }) => `${padded(id)}\n${fp}`),
  "ids under other names": both(
    ({ id, record }) => `runtime-id\n${id}\nimage.digest: ${id}\ntoolsift.arg.q\n${record}`,
  ),
  "a traceparent": both(({ id, record }) => `traceparent=00-${id}-${id.slice(16)}-01 toolsift.arg.q=${record}`),
  ...Object.fromEntries(
    ["\t", ",", ";", " ", " | ", "   "].map((gap) => [
      `a table with ${inspect(gap)}`,
      `${["trace_id", "eq", "fp"].join(gap)}\r\n${both(({ id, eq, fp }) => [id, eq, fp].join(gap), {}, "\r\n")}`,
    ]),
  ),
  "a table with nulls": `eq\tfp\n${EQ_A}\t${A}\nNULL\t\\N\n\t\n${EQ_B}\t${B}\n(4 rows)`,
  "a table of an attribute": `Trace ID,SpanAttributes['toolsift.arg.q']\n${both(({ id, record }) => `${id},${csv(record)}`)}`,
  "two tables": both(({ eq, fp }) => `eq,fp\n${eq},${fp}`),
  "ClickHouse's frame": `   ┌─eq──┬─fp──┐\n${both(({ eq, fp }, at) => `${at + 1}. │ ${eq} │ ${fp} │`)}\n   └──┴──┘`,
  "DuckDB's frame": `┌───┬───┐\n│ eq │ fp │\n│ varchar │ varchar │\n├───┼───┤\n${both(({ eq, fp }) => `│ ${eq} │ ${fp} │`)}`,
  "under a command": `$ grep toolsift.arg.q trace.log\n${recordA}\n${recordB}\n$`,
  "one column": `fp\n${A}\n${B}`,
};

const UNCLEAR = {
  "ids alone": `${ID_A} ${ID_B}`,
  "padded ids": both(({ id }) => padded(id)),
  "eq hashes alone": both(({ eq }) => eq),
  prose: `request ${A} failed, and so did ${B}`,
  "an id, then digits": both(({ id, fp }) => `${id}\t${fp}`),
  "a short id, then digits": both(({ fp }, at) => `${`${at + 1}`.repeat(32)} ${fp}`),
  "a table with no headings": both(({ id, eq, fp }) => `${id},${eq},${fp}`),
  "a table with other headings": `trace,hash,bits\n${both(({ id, eq, fp }) => `${id},${eq},${fp}`)}`,
  "rows with a cell too few": `eq fp\n${A}\n${B}`,
  "rows with a cell too many": `scope tool record\n${both(({ record }, at) => `s${at} web search ${record}`)}`,
  "digits in groups": both(({ fp }) => fp.replace(/..../g, "$& ")),
};

/** What the overlay must say, and the texts for which it must. */
export const PASTES = [
  [SIMILAR, { ...ALONE, ...inPlaces({}) }],
  [/Not comparable.*different scopes/, inPlaces({ scope: "0123456789abcdef" })],
  [/Not comparable.*different tools/, inPlaces({ tool: "find" })],
  [/Not comparable.*different arguments/, inPlaces({ argument: "title" })],
  [/Paste two records/, UNCLEAR],
];
