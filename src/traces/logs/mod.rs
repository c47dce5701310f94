//! Reads logs that hold raw arguments and results, and fingerprints them as it goes.
//!
//! A format (`formats`) turns each of its entries into requests and answers (`event`). The `log` pairs them, decides
//! whether each call failed (`unwrap`, `notes`, `verdict`), and keeps only their records (`recorder`). If entries do
//! not name their conversation, `transcripts` infers it from their content. `missed` finds the calls that a format did
//! not read.

pub mod arguments;
pub mod event;
pub mod history;
mod lists;
pub mod log;
mod missed;
mod notes;
pub mod quote;
mod recorder;
mod replies;
mod transcripts;
mod unwrap;
mod usage;
mod verdict;

use super::formats::{Format, ReadAs, format_of, har::Traffic, raw_span, session_name_in};
use log::Log;
use missed::MissedCalls;
use quote::Quote;
use transcripts::Transcripts;

use super::TraceFormat;
use super::spans::Span;
use super::split::Context;
use super::summary::{Place, Reason, TraceSummary};
use crate::call::Call;
use crate::fingerprint::MasterKey;
use crate::value::Value;

/// The state of all formats, for one input.
#[derive(Default)]
pub struct Logs {
    log: Log,
    transcripts: Transcripts,
    traffic: Traffic,
    missed: MissedCalls,
    /// The format of the last entry, if that format [is open-ended](Format::is_open_ended).
    open_ended: Option<TraceFormat>,
}

impl Logs {
    /// See [`Reader::new`](super::Reader::new).
    pub fn new(key: Option<&MasterKey>, input_number: u32) -> Self {
        Self { log: Log::new(key, input_number), ..Self::default() }
    }

    /// Keeps each call's text, so that it can be quoted.
    pub fn quoting(mut self) -> Self {
        self.log.is_quoting = true;
        self
    }

    /// Reads an object, if a format recognizes it as an entry.
    pub fn read_entry(
        &mut self,
        entry: &Value<'_>,
        text: &str,
        context: Context,
    ) -> Option<(TraceFormat, Result<(), Reason>)> {
        let &Format { name, read_as, is_open_ended, has_built_in_tools, .. } = format_of(entry, self.open_ended)?;
        self.open_ended = is_open_ended.then_some(name);
        self.log.start_entry(text, context.place.line);
        self.log.has_built_in_tools = has_built_in_tools;
        if let Some(name) = session_name_in(entry).as_str() {
            name.clone_into(&mut self.log.session_name);
        }
        self.log.is_accounted_for = false;
        self.log.has_uncut_answers = false;
        match read_as {
            ReadAs::Entries(read) => {
                read(entry, &mut self.log);
                if is_open_ended && !self.log.is_accounted_for {
                    self.missed.look_in(entry, context.place, &self.log);
                }
            }
            ReadAs::Transcript(events) => self.transcripts.read_bare(entry, text, context, events, &mut self.log),
            ReadAs::Traffic => return Some((name, self.traffic.add(entry, &self.log))),
        }
        Some((name, Ok(())))
    }

    /// Reads an object that is neither an entry nor a span. It may still belong to a log, or hold conversations.
    pub fn read_other(&mut self, object: &Value<'_>, text: &str, context: Context) -> Option<TraceFormat> {
        // An entry of a program's log may repeat the history.
        let is_entry = self.open_ended.is_some() && (object.has("payload") || object.has("type"));
        if !is_entry && self.transcripts.read_lists_in(object, text, context, &mut self.log) {
            return Some(TraceFormat::Messages);
        }
        self.open_ended.inspect(|_| self.missed.look_in(object, context.place, &self.log))
    }

    /// Whether [`Logs::read_span`] has anything to go on.
    pub fn has_raw_arguments(span: &Span<'_>) -> bool {
        raw_span::has_arguments(&span.attributes)
    }

    /// Gives the call in a span the records of its raw arguments.
    pub fn read_span(&mut self, span: &Span<'_>, call: &Call, context: Context) {
        self.log.start_entry("", context.place.line);
        self.log.has_built_in_tools = false;
        raw_span::read(&span.attributes, call, &mut self.log);
    }

    /// Ends the input, and adds what was found to the summary. True if more calls were missed than read.
    pub fn finish(&mut self, summary: &mut TraceSummary) -> bool {
        self.transcripts.finish(&mut self.log);
        std::mem::take(&mut self.traffic).finish(&mut self.log);
        self.log.finish();
        summary.inferred = self.log.inferred;
        let mut missed = Vec::from_iter(self.missed.places(&self.log).map(|place| (place, Reason::UnknownShape)));
        let is_misread = missed.len() > self.log.requests;
        let at_line = |line: &u64| Place { line: *line, column: 1 };
        missed.extend(self.log.nameless.iter().map(|line| (at_line(line), Reason::NoToolName)));
        // An answer with no call is reported only if no missed call explains it. Lists of messages are exempt, because
        // hosts trim them.
        if summary.format.is_open_ended() && missed.is_empty() {
            missed.extend(self.log.orphans.iter().map(|line| (at_line(line), Reason::NoRequest)));
        }
        missed.into_iter().for_each(|(place, reason)| summary.skipped.add(place, reason));
        summary.skipped.places.sort_by_key(|skip| skip.line);
        is_misread || self.log.orphans.len() > self.log.requests && summary.format.is_open_ended()
    }

    /// The next call whose outcome is settled, in the order of the input, and its text if that is wanted.
    pub fn next_call(&mut self, is_wanted: bool) -> Option<(Call, Option<Quote>)> {
        self.log.next_call(is_wanted)
    }
}
