-- One row for each correction: a step that `analyze` calls `similar` and that follows a failure.
-- Needs the view in calls.sql. Parameters: since, until.
WITH
    600000 AS failure_window_ms,
    0.3 AS least_similarity,
    0.75 AS least_containment,

    -- The number of features that most likely set the bits of a fingerprint.
    bits -> log(1 - least(bitCount(bits), 127) / 128) / log(1 - 1 / 128) AS features,
    (a, b) -> features(a) + features(b) - features(bitOr(a, b)) AS shared_features,
    (a, b) -> shared_features(a, b) / features(bitOr(a, b)) >= least_similarity
        OR shared_features(a, b) / least(features(a), features(b)) >= least_containment
        -- A well-filled fingerprint contains a small one by chance.
        AND pow(greatest(bitCount(a), bitCount(b)) / 128, bitCount(bitAnd(a, b))) <= 0.002 AS are_similar,

    steps AS (
        SELECT
            scope_id, server, tool, time, trace_id, span_id, worked, names,
            arrayZip(marks, is_setting, fingerprints, is_wide, is_target) AS arguments,
            lagInFrame(span_id) OVER of_tool AS failed_span_id,
            lagInFrame(names) OVER of_tool AS old_names,
            lagInFrame(arguments) OVER of_tool AS old_arguments,
            lagInFrame(failed) OVER of_tool AS old_failed,
            start_ns - lagInFrame(end_ns) OVER of_tool AS pause_ns
        FROM toolsift_calls(since = {since:DateTime64(9)}, until = {until:DateTime64(9)})
        WINDOW of_tool AS (PARTITION BY scope_id, server, tool ORDER BY start_ns, span_id ROWS UNBOUNDED PRECEDING)
    ),

    paired AS (
        SELECT
            scope_id, server, tool, time, trace_id, span_id, failed_span_id, worked,
            arrayFilter(name -> NOT has(old_names, name), names) AS added,
            arrayFilter(name -> NOT has(names, name), old_names) AS removed,
            arrayFilter(name -> has(old_names, name), names) AS kept,
            arrayMap(name -> old_arguments[indexOf(old_names, name)], kept) AS olds,
            arrayMap(name -> arguments[indexOf(names, name)], kept) AS news
        FROM steps
        -- A call that began more than a clock step before the failure ended is no answer to it.
        WHERE old_failed AND pause_ns BETWEEN -1000000 AND failure_window_ms * 1000000
    ),

    judged AS (
        SELECT
            *,
            arrayMap((old, new) -> multiIf(
                old.1 = '' OR new.1 = '', 'unknown',
                old.1 = new.1, 'same',
                old.3 = 0 OR new.3 = 0 OR old.4 != new.4, 'unmeasured',
                are_similar(old.3, new.3), 'similar',
                'replaced'
            ), olds, news) AS changes,
            arrayMap((old, new) -> if((old.2 OR new.2) AND NOT old.5, 1, 2), olds, news) AS weights,
            arrayFilter((name, change) -> change NOT IN ('same', 'unknown'), kept, changes) AS changed,
            -- A changed target makes a new attempt, however much stayed.
            arrayExists((old, change) -> old.5 AND change NOT IN ('same', 'unknown'), olds, changes) AS has_new_target,
            arraySum((weight, change) -> if(change IN ('same', 'similar'), weight, 0), weights, changes) AS stayed,
            arraySum((weight, change) -> multiIf(change = 'unmeasured', weight, change = 'replaced', 6, 0), weights, changes)
                + 2 * least(length(added), length(removed)) AS went
        FROM paired
    )

SELECT
    scope_id,
    server,
    tool,
    time,
    arraySort(arrayConcat(changed, added, removed)) AS corrected,
    toBool(worked) AS resolved,
    trace_id,
    failed_span_id,
    span_id
FROM judged
WHERE notEmpty(corrected) AND stayed >= went AND NOT has_new_target
ORDER BY time
