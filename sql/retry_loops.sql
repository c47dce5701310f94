-- One row for each `retry_loop` that `analyze` finds. Needs the view in calls.sql.
-- Parameters: since, until.
WITH
    3 AS retry_failures,
    600000 AS failure_window_ms,

    compared AS (
        SELECT
            scope_id, server, tool, time, start_ns, failed, trace_id, span_id, identity,
            identity != 0 AND row_number() OVER equal_calls > 1 AS has_earlier,
            lagInFrame(failed) OVER equal_calls AS earlier_failed,
            start_ns - lagInFrame(end_ns) OVER equal_calls AS pause_ns,
            NOT failed AND (NOT has_earlier OR earlier_failed) AS is_progress,
            failed AND has_earlier AND earlier_failed AND pause_ns <= failure_window_ms * 1000000 AS fails_again
        FROM toolsift_calls(since = {since:DateTime64(9)}, until = {until:DateTime64(9)})
        WINDOW equal_calls AS (PARTITION BY scope_id, identity ORDER BY start_ns, span_id ROWS UNBOUNDED PRECEDING)
    ),

    numbered AS (
        SELECT
            *,
            countIf(is_progress) OVER (PARTITION BY scope_id ORDER BY start_ns, span_id ROWS UNBOUNDED PRECEDING)
                AS progress,
            countIf(NOT fails_again)
                OVER (PARTITION BY scope_id, identity ORDER BY start_ns, span_id ROWS UNBOUNDED PRECEDING) AS episode
        FROM compared
    ),

    arraySort(groupArray((start_ns, span_id, trace_id))) AS calls,
    -- How many of the failures came at each level of progress: enough at one level had nothing new between them.
    sumMap([progress], [1]).2 AS streaks

SELECT
    scope_id,
    server,
    tool,
    if(arrayMax(streaks) >= retry_failures, 'critical', 'warning') AS severity,
    count() AS failures,
    min(time) AS first_time,
    max(time) AS last_time,
    calls.3 AS trace_ids,
    calls.2 AS span_ids
FROM numbered
WHERE failed AND identity != 0
GROUP BY scope_id, server, tool, identity, episode
HAVING failures >= retry_failures
ORDER BY severity, first_time
