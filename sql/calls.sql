-- A view of the comparable tool calls in the OpenTelemetry ClickHouse exporter's `otel_traces`:
-- one row for each call that has a scope id. Create it once; the other queries read from it.
CREATE OR REPLACE VIEW toolsift_calls AS
WITH spans AS (
    WITH
        SpanAttributes AS attributes,
        -- A value that starts with a brace is the record of an argument that has this name.
        arrayFirst(
            key -> endsWith(key, '.arg_scope_id') AND attributes[key] != '' AND NOT startsWith(attributes[key], '{'),
            mapKeys(attributes)
        ) AS scope_key,
        substring(scope_key, 1, length(scope_key) - length('arg_scope_id')) AS prefix,
        arraySort(arrayFilter(key -> startsWith(key, prefix || 'arg.'), mapKeys(attributes))) AS record_keys,
        arrayMap(key -> attributes[key], record_keys) AS records,
        -- Both spellings: `eq` and `fp`, or `digest` and `similarity`.
        record -> JSONExtractString(record, 'eq') || JSONExtractString(record, 'digest') AS eq_of,
        record -> JSONExtractString(record, 'fp') || JSONExtractString(record, 'similarity') AS fp_of,
        arrayExists(name -> attributes[prefix || name] NOT IN ('', '0'), ['arg_undeclared', 'arg_trace_dropped'])
            AS has_unrecorded
    SELECT
        attributes[scope_key] AS scope_id,
        attributes[prefix || 'server'] AS server,
        arrayFirst(name -> name != '', [
            attributes['gen_ai.tool.name'],
            attributes['mcp.tool.name'],
            attributes['ai.toolCall.name'],
            attributes['tool.name'],
            replaceRegexpOne(SpanName, '^(tools/call|execute_tool) ', '')
        ]) AS tool,
        Timestamp AS time,
        toUnixTimestamp64Nano(Timestamp) AS start_ns,
        start_ns + toInt64(Duration) AS end_ns,
        StatusCode IN ('Error', 'STATUS_CODE_ERROR') OR attributes['error.type'] != '' AS failed,
        TraceId AS trace_id,
        SpanId AS span_id,
        ParentSpanId AS parent_span_id,
        -- Five arrays with one item for each argument. A mark is equal for equal values, and empty when unknown.
        arrayMap(key -> substring(key, length(prefix || 'arg.') + 1), record_keys) AS names,
        arrayMap(record -> JSONHas(record, 'value'), records) AS is_setting,
        arrayMap(
            (record, is_value) -> if(is_value, '=' || JSONExtractRaw(record, 'value'), lower(eq_of(record))),
            records, is_setting
        ) AS marks,
        arrayMap(record -> fp_of(record) = '', records) AS is_wide,
        arrayMap(
            (record, wide) -> reinterpretAsUInt128(unhex(if(wide, JSONExtractString(record, 'fpx'), fp_of(record)))),
            records, is_wide
        ) AS fingerprints,
        -- Equal for equal calls. A call with an unknown argument equals no other, and gets 0.
        if(has_unrecorded OR has(marks, ''), 0, sipHash64(names, marks)) AS arguments_hash,
        if(arguments_hash = 0, 0, sipHash64(server, tool, arguments_hash)) AS identity
    FROM otel_traces
    WHERE Timestamp >= {since:DateTime64(9)} AND Timestamp < {until:DateTime64(9)}
        AND scope_key != ''
        AND attributes[prefix || 'outcome'] != 'input_required'
    -- A span that was exported twice counts once.
    LIMIT 1 BY trace_id, span_id, tool, if(span_id = '', rowNumberInAllBlocks(), 0)
)
SELECT call.*
FROM spans AS call
LEFT JOIN (SELECT trace_id, span_id, tool, scope_id, arguments_hash FROM spans WHERE span_id != '') AS parent
    ON parent.trace_id = call.trace_id AND parent.span_id = call.parent_span_id AND parent.tool = call.tool
-- A server's span inside a client's is the same call, but a tool may call itself with other arguments.
WHERE ifNull(parent.span_id, '') = '' OR parent.span_id = call.span_id
    OR parent.scope_id = call.scope_id AND parent.arguments_hash != call.arguments_hash
