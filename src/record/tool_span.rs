//! Which spans stand for a tool, for the exporter that scrubs them and the reader that counts them.

/// Where tracers put a tool's name: OpenTelemetry's conventions first, then older and other ones.
const TOOL_NAMES: [&str; 4] = ["gen_ai.tool.name", "mcp.tool.name", "ai.toolCall.name", "tool.name"];
const OPERATIONS: [&str; 2] = ["mcp.method.name", "gen_ai.operation.name"];
const CALLS: [&str; 2] = ["tools/call", "execute_tool"];
/// Where OpenInference, OpenLLMetry, MLflow, LangSmith and Langfuse say that a span is a tool's.
const KINDS: [&str; 5] = [
    "openinference.span.kind",
    "traceloop.span.kind",
    "mlflow.spanType",
    "langsmith.span.kind",
    "langfuse.observation.type",
];

/// A span that has to do with a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolSpan<'a> {
    /// The tool's name, from an attribute or from a span name such as `execute_tool search`.
    pub tool: Option<&'a str>,
    /// False if the span states some other operation, or its name only resembles a call's.
    pub is_call: bool,
}

impl<'a> ToolSpan<'a> {
    /// Every attribute that [`ToolSpan::of`] asks for.
    pub fn attributes() -> impl Iterator<Item = &'static str> {
        TOOL_NAMES.into_iter().chain(OPERATIONS).chain(KINDS)
    }

    /// Judges a span by its name and by the attributes that hold text. `None` if nothing speaks of a tool.
    ///
    /// ```
    /// use toolsift::record::ToolSpan;
    ///
    /// assert_eq!(ToolSpan::of("execute_tool search", &|_| None), Some(ToolSpan { tool: Some("search"), is_call: true }));
    /// assert_eq!(ToolSpan::of("GET /search", &|_| None), None);
    /// ```
    pub fn of(name: &'a str, text: &dyn Fn(&str) -> Option<&'a str>) -> Option<Self> {
        let (verb, target) = name.split_once(' ').unwrap_or((name, ""));
        let is_named_as_call = CALLS.contains(&verb);
        let named = TOOL_NAMES.into_iter().find_map(text);
        let tool = named.or((is_named_as_call && !target.is_empty()).then_some(target));
        // MLflow writes its attributes as JSON.
        let is_tool_kind =
            KINDS.into_iter().filter_map(text).any(|kind| kind.trim_matches('"').eq_ignore_ascii_case("tool"));

        let is_tool_span = is_named_as_call || named.is_some() || is_tool_kind;

        let operations = || OPERATIONS.into_iter().filter_map(text).map(|operation| CALLS.contains(&operation));
        // A missed span would leak, so any sign of a tool is enough to scrub it. Counting it as a call needs more.
        let has_sign =
            is_tool_span || operations().any(|is_call| is_call) || CALLS.iter().any(|it| name.starts_with(it));
        has_sign.then(|| Self { tool, is_call: operations().next().unwrap_or(is_tool_span) })
    }
}
