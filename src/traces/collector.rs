//! Hands each object to the reader of its format, and gathers what they find.

use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::logs::Logs;
use super::logs::quote::Quote;
use super::repair::repair;
use super::spans::versions::{self, Versions};
use super::spans::{self, Span};
use super::split::{Context, Junk, Piece};
use super::summary::{Place, Reason, TraceSkips};
use super::{TraceFormat, TraceSummary, problem};
use crate::call::Call;
use crate::value::{Value, hash};

#[derive(Default)]
pub struct Collector {
    calls: Vec<Call>,
    summary: TraceSummary,
    /// The best evidence of any call so far.
    evidence: Option<Evidence>,
    /// A hash of the text of each call's span that has an id.
    seen: FxHashSet<u64>,
    logs: Logs,
    versions: Versions,
    /// The skipped parts, except lines of plain text. In an agent's log, those are the agent's own messages and no
    /// damage.
    damage: TraceSkips,
    /// Whether the last line of junk counted as damage.
    is_in_damage: bool,
    /// How many calls the host has taken.
    given: usize,
    /// The positions of the calls to quote, and their text so far.
    wanted: FxHashSet<usize>,
    quotes: Vec<(usize, Quote)>,
}

impl Collector {
    pub fn new(logs: Logs) -> Self {
        Self { logs, ..Self::default() }
    }

    pub fn quoting(logs: Logs, positions: &[usize]) -> Self {
        Self { wanted: positions.iter().copied().collect(), ..Self::new(logs.quoting()) }
    }

    pub fn take(&mut self, piece: Piece<'_>) {
        match piece {
            Piece::Object(text, context) => {
                if let Err(reason) = self.parse(text, context) {
                    self.skip(context.place, reason);
                }
                self.gather();
            }
            Piece::Resource(text, depth) => {
                self.versions.state(&Value::parse(&repair(text)).unwrap_or_default(), depth, &mut self.calls);
            }
            Piece::End(depth) => self.versions.close(depth),
            Piece::Har => self.summary.saw(TraceFormat::Har),
            Piece::Bad(place, reason) => self.skip(place, reason),
            Piece::Junk(Junk { place, continues_a_run, has_json }) => {
                self.summary.skipped.add_junk(place, continues_a_run);
                if has_json {
                    self.damage.add_junk(place, continues_a_run && self.is_in_damage);
                }
                self.is_in_damage = has_json;
            }
        }
    }

    fn skip(&mut self, place: Place, reason: Reason) {
        self.summary.skipped.add(place, reason);
        self.damage.add(place, reason);
    }

    pub fn ready_calls(&mut self) -> Vec<Call> {
        let calls = if self.versions.is_waiting() { Vec::new() } else { std::mem::take(&mut self.calls) };
        self.given += calls.len();
        calls
    }

    /// `start` is the first part of the input.
    pub fn finish(&mut self, start: &[u8]) -> (Vec<Call>, TraceSummary) {
        if self.summary.format.is_open_ended() {
            self.summary.skipped = std::mem::take(&mut self.damage);
        }
        let is_misread = self.logs.finish(&mut self.summary);
        self.gather();
        self.summary.problem = problem::diagnose(&self.summary, start, self.evidence, is_misread);
        (std::mem::take(&mut self.calls), std::mem::take(&mut self.summary))
    }

    pub fn take_quotes(&mut self) -> Vec<(usize, Quote)> {
        std::mem::take(&mut self.quotes)
    }

    /// The position of the next call among the input's calls.
    fn position(&self) -> usize {
        self.given + self.calls.len()
    }

    fn gather(&mut self) {
        while let Some((call, quote)) = self.logs.next_call(self.wanted.contains(&self.position())) {
            let position = self.position();
            self.quotes.extend(quote.map(|quote| (position, quote)));
            self.note(&call);
            self.calls.push(call);
        }
    }

    fn parse(&mut self, bytes: &[u8], context: Context) -> Result<(), Reason> {
        if let Ok(text) = str::from_utf8(bytes)
            && let Ok(object) = Value::parse(text)
        {
            return match docker_line(&object) {
                Some(line) => self.read(&Value::parse(line).map_err(|_| Reason::NotJson)?, line.trim_end(), context),
                None => self.read(&object, text, context),
            };
        }
        let text = repair(bytes);
        self.read(&Value::parse(&text).map_err(|_| Reason::NotJson)?, &text, context)
    }

    fn read(&mut self, object: &Value<'_>, text: &str, context: Context) -> Result<(), Reason> {
        if spans::calls::is_call(object) {
            self.summary.saw(TraceFormat::Calls);
            self.keep(spans::calls::read(object)?, text);
        } else if let Some((format, outcome)) = self.logs.read_entry(object, text, context) {
            self.summary.saw(format);
            outcome?;
        } else if spans::is_search_hit(object) {
            return Err(Reason::SearchHit);
        } else if let Some((format, read)) = spans::detect(object, context.in_tempo) {
            self.summary.saw(format);
            self.read_span(format, object, &read(object)?, text, context)?;
        } else if spans::is_part_of_an_export(object) {
            return Ok(());
        } else if let Some(format) = self.logs.read_other(object, text, context) {
            self.summary.saw(format);
        } else if let wrapped @ Value::Object(_) = object.get("data") {
            return self.read(wrapped, text, context);
        } else {
            return Err(Reason::NotSpan);
        }
        self.summary.spans += 1;
        Ok(())
    }

    fn read_span(
        &mut self,
        format: TraceFormat,
        object: &Value<'_>,
        span: &Span<'_>,
        text: &str,
        context: Context,
    ) -> Result<(), Reason> {
        let Some(mut call) = spans::call_in(span)? else { return Ok(()) };
        call.service_version = versions::of_span(format, object, &span.attributes);
        let (count, id) = (self.calls.len(), call.span_id.clone());
        if Evidence::of(&call) == Evidence::Scoped || !Logs::has_raw_arguments(span) {
            self.keep(call, text);
        } else if self.is_new(&call, text) {
            self.logs.read_span(span, &call, context);
            self.gather();
        }
        if self.calls[count..].last().is_some_and(|last| last.span_id == id) {
            self.versions.claim(&mut self.calls, format, object, context.depth);
        }
        Ok(())
    }

    fn keep(&mut self, call: Call, text: &str) {
        self.note(&call);
        if self.is_new(&call, text) {
            self.calls.push(call);
        }
    }

    fn note(&mut self, call: &Call) {
        self.evidence = Some(self.evidence.unwrap_or_default().or(Evidence::of(call)));
    }

    fn is_new(&mut self, call: &Call, text: &str) -> bool {
        call.span_id.is_none() || self.seen.insert(hash(text))
    }
}

/// The line that a container printed, if this is Docker's own record of it and it holds an object.
fn docker_line<'v>(object: &'v Value<'_>) -> Option<&'v str> {
    object.get("log").as_str().filter(|line| line.starts_with('{') && !object.get("stream").is_null())
}
