//! Codex's account of a call, with its outcome: an item of a rollout or of `codex exec --json`, or the event that
//! ends the call in a legacy rollout. The three differ mostly in the names of their types.

use super::outputs::REFUSALS;
use crate::traces::formats::{code_of, text};
use crate::traces::logs::event::{Answer, Outcome, Request};
use crate::traces::logs::log::Log;
use crate::value::Value;

pub struct Item<'a> {
    pub id: &'a str,
    server: Option<&'a str>,
    tool: &'a str,
    arguments: Value<'a>,
    pub content: &'a Value<'a>,
    /// `None` while it runs.
    pub outcome: Option<Outcome>,
}

impl<'a> Item<'a> {
    /// `None` if it is no call.
    pub fn read(item: &'a Value<'a>) -> Option<Self> {
        let of_status = match item.get("status").as_str() {
            Some("completed") => Some(Outcome::Returned),
            Some("failed") => Some(Outcome::Failed),
            Some("declined") => Some(Outcome::Cancelled),
            _ => None,
        };
        let id = item.first_of(&["call_id", "id"]).as_str().unwrap_or_default();
        let own = |tool, arguments: &[&'static str], content| {
            let given = arguments.iter().filter(|name| item.has(name));
            let arguments = Value::Object(given.map(|&name| (name.into(), item.get(name).clone())).collect());
            Self { id, server: None, tool, arguments, content, outcome: of_status }
        };
        Some(match text(item, "type") {
            "CommandExecution" | "command_execution" | "exec_command_end" => {
                let output = item.first_of(&["aggregated_output", "formatted_output", "stdout"]);
                let code = code_of(item.get("exit_code")).filter(|_| of_status != Some(Outcome::Cancelled));
                let outcome = code.map(Outcome::Exited).or(of_status);
                // As the model wrote it, without the shell that ran it.
                let command = match item.get("command").items() {
                    [.., flag, script] if matches!(flag.as_str(), Some("-lc" | "-c" | "-Command")) => script,
                    _ => item.get("command"),
                };
                let given = [("cmd", command), ("workdir", item.get("cwd"))].into_iter().filter(|it| !it.1.is_null());
                let arguments = Value::Object(given.map(|(name, value)| (name.into(), value.clone())).collect());
                Self { arguments, outcome, ..own("exec_command", &[], output) }
            }
            "FileChange" | "file_change" | "patch_apply_end" => {
                let outcome = of_status.or_else(|| Outcome::of_success(item.get("success")));
                let output = item.get(if outcome == Some(Outcome::Failed) { "stderr" } else { "stdout" });
                // `codex exec` gives only the paths, so different edits of one file would pass for one call.
                let has_only_paths = !item.get("changes").items().is_empty();
                let arguments: &[_] = if has_only_paths { &["changes", "id"] } else { &["changes"] };
                Self { outcome, ..own("apply_patch", arguments, output) }
            }
            "McpToolCall" | "mcp_tool_call" | "mcp_tool_call_end" => {
                let call = if item.has("invocation") { item.get("invocation") } else { item };
                let result = item.get("result");
                let error = [item.get("error").get("message"), result.get("Err")].into_iter().find(|it| !it.is_null());
                let is_refusal = |error: &str| REFUSALS.iter().any(|refusal| error.starts_with(refusal));
                let outcome = match error {
                    Some(error) if error.as_str().is_some_and(is_refusal) => Some(Outcome::Cancelled),
                    Some(_) => Some(Outcome::Failed),
                    None => of_status.or(result.has("Ok").then_some(Outcome::Returned)),
                };
                let content = error.unwrap_or(if result.has("Ok") { result.get("Ok") } else { result });
                let (server, arguments) = (call.get("server").as_str(), call.get("arguments").clone());
                Self { id, server, tool: text(call, "tool"), arguments, content, outcome }
            }
            "DynamicToolCall" | "dynamic_tool_call_response" => {
                let outcome = Outcome::of_success(item.get("success")).or(of_status);
                let call = own(text(item, "tool"), &[], item.first_of(&["error", "content_items"]));
                Self { arguments: item.get("arguments").clone(), outcome, ..call }
            }
            "CollabAgentToolCall" | "collab_tool_call" => {
                own(text(item, "tool"), &["prompt", "receiver_thread_ids"], item.get("agents_states"))
            }
            _ => return None,
        })
    }

    pub fn request(&self) -> Request<'_> {
        Request { server: self.server, ..Request::named(self.id, self.tool, &self.arguments) }
    }

    pub fn read_answer(&self, time: Option<f64>, log: &mut Log) {
        if let Some(outcome) = self.outcome {
            log.answer(self.id, Answer { content: self.content, outcome, time });
        }
    }
}
