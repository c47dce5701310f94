//! Finds the `service.version` of a span.
//!
//! Most formats keep it on the span. OTLP has it in the `resource` of an envelope around the span, and Jaeger in the
//! `processes` of its trace, which come after the spans. So a call may have to wait for its version.

use rustc_hash::FxHashMap;

use super::otlp::any_value;
use super::span::{Attributes, SERVICE_VERSION};
use crate::call::Call;
use crate::traces::TraceFormat;
use crate::value::Value;

/// If an envelope has more calls than this before it states a version, they go without.
const MAX_WAITING: usize = 1 << 15;

/// The version in a span itself.
pub fn of_span(format: TraceFormat, span: &Value<'_>, attributes: &Attributes<'_>) -> Option<String> {
    let is_datadog = format == TraceFormat::Datadog;
    let tagged =
        || span.get("attributes").get("tags").items().iter().find_map(|it| it.as_str()?.strip_prefix("version:"));
    let of_datadog = || is_datadog.then(|| tagged().or_else(|| attributes.text("version")))?;
    let stated = attributes.text(SERVICE_VERSION).or_else(of_datadog).map(str::to_owned);
    stated.or_else(|| of_resource(span.first_of(&["resource", "process"])))
}

fn of_resource(resource: &Value<'_>) -> Option<String> {
    let attributes = Attributes::from_list(resource.first_of(&["attributes", "tags"]), any_value).ok()?;
    attributes.text(SERVICE_VERSION).map(str::to_owned)
}

/// The versions that envelopes state, and the calls that wait for one. A depth counts the brackets that are open.
#[derive(Default)]
pub struct Versions {
    /// By Jaeger's process id, which for OTLP is empty.
    stated: Option<FxHashMap<String, String>>,
    /// The depth of the envelope that stated them, or that is waited for.
    depth: usize,
    /// Each call's place among those that are not yet given out, and its process id.
    waiting: Vec<(usize, String)>,
}

impl Versions {
    /// Gives the last call the version of its span's envelope, now or when that is known.
    pub fn claim(&mut self, calls: &mut [Call], format: TraceFormat, span: &Value<'_>, depth: usize) {
        let Some((call, earlier)) = calls.split_last_mut().filter(|(call, _)| call.service_version.is_none()) else {
            return;
        };
        self.enter(match format {
            TraceFormat::Jaeger if depth > 2 => depth - 2,
            TraceFormat::Otlp | TraceFormat::Tempo if depth > 4 => depth - 4,
            _ => return,
        });
        if self.waiting.len() == MAX_WAITING {
            (self.stated, self.waiting) = (Some(FxHashMap::default()), Vec::new());
        }
        let process = span.get("processID").as_str().unwrap_or_default();
        match &self.stated {
            Some(stated) => call.service_version = stated.get(process).cloned(),
            None => self.waiting.push((earlier.len(), process.to_owned())),
        }
    }

    /// Takes an envelope's `resource` or `processes`.
    pub fn state(&mut self, member: &Value<'_>, depth: usize, calls: &mut [Call]) {
        let processes = member.entries().iter().map(|(id, process)| (id.as_ref(), process));
        let versions = processes.chain([("", member)]).filter_map(|(id, it)| Some((id.to_owned(), of_resource(it)?)));
        let stated: FxHashMap<_, _> = versions.collect();
        self.enter(depth);
        for (place, process) in self.waiting.drain(..) {
            calls[place].service_version = stated.get(&process).cloned();
        }
        self.stated = Some(stated);
    }

    /// Says that the envelope or list at this depth has ended.
    pub fn close(&mut self, depth: usize) {
        if depth <= self.depth {
            *self = Self::default();
        }
    }

    /// A document that follows a truncated one may look like a part of it. So the versions are forgotten when the depth
    /// changes.
    fn enter(&mut self, depth: usize) {
        if depth != self.depth {
            *self = Self { depth, ..Self::default() };
        }
    }

    /// Whether calls must be held back.
    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }
}
