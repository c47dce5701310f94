//! The tokens of one request to a model, as providers and hosts name them.

use crate::value::Value;

const INPUT: [&str; 5] = ["input_tokens", "prompt_tokens", "promptTokenCount", "inputTokens", "input"];
/// Under these names, cached tokens are no part of the input's count. Under others, such as `cached_tokens`, they are.
const CACHED_APART: [&str; 4] = ["cache_read_input_tokens", "cache_creation_input_tokens", "cacheRead", "cacheWrite"];
const OUTPUT: [&str; 5] = ["output_tokens", "completion_tokens", "candidatesTokenCount", "outputTokens", "output"];
const THOUGHTS_APART: [&str; 2] = ["thoughts", "thoughtsTokenCount"];
const TOTAL: [&str; 4] = ["total_tokens", "totalTokenCount", "totalTokens", "total"];

/// How many the model read, cached ones included, and how many it wrote.
pub fn tokens_in(usage: &Value<'_>) -> (f64, f64) {
    let sum = |counts: &Value<'_>, names: &[&str]| names.iter().filter_map(|it| counts.get(it).as_f64()).sum::<f64>();
    let first = |names: &[&str]| usage.first_of(names).as_f64().unwrap_or(0.0);
    // Some hosts use these names for counts that already include cached tokens. The total shows when they do.
    if first(&INPUT) + first(&OUTPUT) == first(&TOTAL) {
        return (first(&INPUT), first(&OUTPUT));
    }
    let cached = sum(usage, &CACHED_APART) + sum(usage.get("cache"), &["read", "write"]);
    // OpenCode, which has `cache`, counts its `reasoning` apart, and pi does not.
    let thoughts = sum(usage, if usage.has("cache") { &["reasoning"] } else { &THOUGHTS_APART });
    (first(&INPUT) + cached, first(&OUTPUT) + thoughts)
}
