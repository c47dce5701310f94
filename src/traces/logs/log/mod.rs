//! Pairs requests with their answers, and gives out their calls in the order of the requests.

mod scripts;

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{Answer, Event, Outcome, Request, Sent};
use super::quote::{Quote, RawText};
use super::recorder::{Recorder, Subject};
use super::verdict::Verdict;
use super::{arguments, usage};
use crate::call::{Call, Turn, Unanswered};
use crate::fingerprint::MasterKey;
use crate::value::{Value, content_hash, hash};

/// A request waits for its answer through this many later ones,
const MAX_WAITING: usize = 1024;
/// or until the arguments of those that wait take this much. Then its outcome is unknown.
const MAX_WAITING_BYTES: usize = 32 << 20;
const TOKEN_STEP: f64 = 100.0;
/// By default, Codex and Gemini CLI give their model no more of an answer than this.
const CUT_AT_BYTES: u32 = 40_000;

#[derive(Default)]
pub struct Log {
    /// A hash of what names the conversation that entries now belong to.
    pub conversation: u64,
    /// The conversation that this one was forked from, whose entries it may repeat.
    pub parent: Option<u64>,
    /// What a format's reader remembers between entries, by hash. Each format chooses its own keys and values.
    pub memo: FxHashMap<u64, u64>,
    /// Which of several inputs this is.
    pub input_number: u32,
    /// The session's name in the log. It appears only in quotes.
    pub session_name: String,
    /// Whether tools with no server are the host's own.
    pub has_built_in_tools: bool,
    /// Whether each call is to come with its text.
    pub is_quoting: bool,
    /// Whether a turn's token usage comes in an entry after its calls. The last call is then held back until it can get
    /// that usage.
    pub awaits_tokens: bool,
    /// Whether the entry has answers as the user saw them, before the host cut them for the model.
    pub has_uncut_answers: bool,
    /// Whether the entry is known to hold no call besides those that were read.
    pub(super) is_accounted_for: bool,
    /// The hashes of the ids of all calls.
    pub(super) ids: FxHashSet<u64>,
    /// How many requests there were, and how many of them have an outcome that only their answer's wording shows.
    pub(super) requests: usize,
    pub(super) inferred: u64,
    /// The lines of calls with no name, and of answers with no call.
    pub(super) nameless: Vec<u64>,
    pub(super) orphans: Vec<u64>,
    /// Whether the last request was a copy, or had no name.
    is_last_left_out: bool,
    recorder: Option<Recorder>,
    queue: VecDeque<Queued>,
    waiting_bytes: usize,
    identities: FxHashSet<u64>,
    without_arguments: Vec<(Option<u64>, Call)>,
    entry: Entry,
    /// Counts answers, so that the requests between two are known to have been made together.
    round: u64,
    /// The turn of the last request.
    turn: u64,
    /// A conversation, and the tokens of the turn that its next request is in.
    next_tokens: Option<(u64, Tokens)>,
}

/// Of input and of output.
type Tokens = (Option<u32>, Option<u32>);

#[derive(Default)]
struct Queued {
    call: Call,
    conversation: u64,
    round: u64,
    waiting: Option<Waiting>,
    quote: Option<Box<RawText>>,
    /// Whether it is a script, and the calls that it made stand in its place.
    is_replaced: bool,
    /// The id under which the script that made it waits.
    script: Option<u64>,
}

struct Waiting {
    id: u64,
    bytes: usize,
    subject: Subject,
}

/// Where the text that is being read lies in memory and in the input.
#[derive(Default)]
struct Entry {
    first_line: u64,
    addresses: Range<usize>,
    line_ends: Vec<usize>,
}

impl Log {
    pub fn new(key: Option<&MasterKey>, input_number: u32) -> Self {
        Self { recorder: Recorder::new(key), input_number, ..Self::default() }
    }

    /// Notes the text that the next requests were parsed from, so that their lines can be found.
    pub fn start_entry(&mut self, text: &str, first_line: u64) {
        let start = text.as_ptr().addr();
        (self.entry.first_line, self.entry.addresses) = (first_line, start..start + text.len());
        self.entry.line_ends.clear();
        self.entry.line_ends.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| start + at));
    }

    /// The line of a string in the entry, found from its address. A string with escapes is a copy, so it gets the
    /// entry's first line.
    pub fn line_of(&self, part: &str) -> u64 {
        let address = Some(part.as_ptr().addr()).filter(|address| self.entry.addresses.contains(address));
        let lines = address.map_or(0, |address| self.entry.line_ends.partition_point(|end| *end < address));
        self.entry.first_line + lines as u64
    }

    /// Names the conversation, if the log has lost the heading that would.
    pub fn name_if_unnamed(&mut self, name: u64) {
        if self.conversation == 0 {
            self.conversation = name;
        }
    }

    pub fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Text(_) | Event::TurnStart => {}
            Event::Request(request) => drop(self.request(request)),
            Event::Answer(id, answer) => self.answer(id, answer),
            Event::NoAnswer => self.stop_waiting(),
            Event::Usage(usage) => self.set_usage(usage),
        }
    }

    /// Says that the entry holds no call of the model's, though it may look so.
    pub fn ignore_entry(&mut self) {
        self.is_accounted_for = true;
    }

    /// Says that a call of this id is accounted for.
    pub fn note_id(&mut self, id: &str) {
        self.ids.insert(hash(id));
    }

    pub fn has_seen(&self, id: &str) -> bool {
        self.ids.contains(&hash(id))
    }

    pub fn is_waiting(&self, id: &str) -> bool {
        self.waiting_for(id).is_some()
    }

    pub fn is_any_waiting(&self) -> bool {
        self.queue.back().is_some_and(|last| last.waiting.is_some())
    }

    /// The tool of the request that waits under this id.
    pub fn waiting_tool(&self, id: &str) -> Option<&str> {
        Some(&self.queue[self.waiting_for(id)?].call.tool)
    }

    /// For a log that tells a call's server only after its request.
    pub fn rename_waiting(&mut self, id: &str, server: &str, tool: &str) {
        if let Some(place) = self.waiting_for(id).filter(|_| !server.is_empty() && !tool.is_empty()) {
            let call = &mut self.queue[place].call;
            (call.server, call.tool, call.built_in) = (Some(server.into()), tool.into(), false);
        }
    }

    /// Records a request, and returns its call for the caller to complete. `None` for a copy of an earlier request, or
    /// one that names no tool.
    pub fn request(&mut self, request: Request<'_>) -> Option<&mut Call> {
        let request = Request { server: request.server.filter(|name| !name.is_empty()), ..request };
        let turn = self.turn_of(&request);
        self.note_id(request.id);
        self.is_last_left_out = true;
        self.is_new(request.identity).then_some(())?;
        if request.tool.is_empty() {
            self.nameless.push(self.line_of(request.id));
            return None;
        }
        (self.is_last_left_out, self.requests) = (false, self.requests + 1);
        let tokens = self.next_tokens.take_if(|(conversation, _)| *conversation == self.conversation);
        let (input_tokens, output_tokens) = tokens.map(|(_, tokens)| tokens).unwrap_or_default();
        let (line, conversation, recorder) = (self.line_of(request.tool), self.conversation, self.recorder.as_mut()?);
        let arguments = arguments::by_name(request.arguments, request.ignored);
        let subject = Subject { conversation, source: recorder.source(conversation, &request), arguments };
        let call = Call {
            server: request.server.map(str::to_owned),
            tool: request.tool.to_owned(),
            records: Some(recorder.arguments(&subject, request.tool)),
            unanswered: Some(Unanswered::Unknown),
            turn: turn.and_then(|turn| recorder.id(turn)).map(Turn::from_hash),
            time: request.time,
            // The analysis counts a span once, however many files hold it.
            span_id: request.identity.and_then(|it| recorder.id(it)).map(|id| hex::encode(id.to_be_bytes())),
            line: Some(line),
            input_tokens,
            output_tokens,
            built_in: self.has_built_in_tools && request.server.is_none(),
            ..Call::default()
        };
        let quote = self.is_quoting.then(|| Box::new(RawText::new(&subject, &self.session_name)));
        let bytes = subject.arguments.weight();
        self.waiting_bytes += bytes;
        let waiting = Waiting { id: hash((conversation, request.id)), bytes, subject };
        self.queue.push_back(Queued {
            call,
            conversation,
            round: self.round,
            waiting: Some(waiting),
            quote,
            ..Queued::default()
        });
        self.queue.back_mut().map(|queued| &mut queued.call)
    }

    /// A turn is named after its first call, so that a copy in another file has the same turn and no other call has.
    fn turn_of(&mut self, request: &Request<'_>) -> Option<u64> {
        let name = match (request.sent, request.identity) {
            (Sent::Unknown, _) => return None,
            (Sent::WithPrevious, _) => return Some(self.turn),
            (Sent::In(name), _) | (Sent::First, Some(name)) => name,
            // Ids may be reused, so the name also depends on the input's number and on all earlier turns.
            (Sent::First, None) => {
                let call = (request.id, request.tool, content_hash(request.arguments));
                hash((self.input_number, self.turn, call, request.time.map(f64::to_bits)))
            }
        };
        self.turn = hash((self.conversation, name));
        Some(self.turn)
    }

    /// The queue position of the request that waits under this id. If several do, it is the first of those in the
    /// latest round.
    fn waiting_for(&self, id: &str) -> Option<usize> {
        let id = hash((self.conversation, id));
        let has_id = |(_, queued): &(usize, &Queued)| queued.waiting.as_ref().is_some_and(|waiting| waiting.id == id);
        let mut latest_first = self.queue.iter().enumerate().rev().take(MAX_WAITING);
        let last = latest_first.find(has_id)?;
        let together = latest_first.take_while(|(_, queued)| queued.round == last.1.round);
        Some(together.filter(has_id).last().unwrap_or(last).0)
    }

    /// Puts the requests that followed this one before any answer into its turn, since a log may give each parallel
    /// call its own message. This waits for an answer, or a log with no answers would be one long turn.
    fn join_turn(&mut self, place: usize) {
        let mut queued = self.queue.range_mut(place..);
        let Some(first) = queued.next().filter(|first| first.call.turn.is_some()) else { return };
        for later in queued.take_while(|later| later.round == first.round) {
            if later.conversation == first.conversation {
                later.call.turn.clone_from(&first.call.turn);
            }
        }
    }

    /// Gives the request of that id its answer.
    pub fn answer(&mut self, id: &str, answer: Answer<'_>) {
        self.round += 1;
        let Some(place) = self.waiting_for(id) else {
            if !self.has_seen(id) {
                // An answer to no call is reported as that, and not as a call in an unknown shape.
                self.is_accounted_for = true;
                self.orphans.push(self.line_of(id));
            }
            return;
        };
        self.record_answer(place, answer);
        let Some(waiting) = self.queue[place].waiting.take() else { return };
        self.waiting_bytes -= waiting.bytes;
        if self.queue[place].is_replaced {
            self.close_script(place, waiting.id, answer.outcome == Outcome::Failed);
        }
    }

    /// Gives a command that is still running a provisional answer. An answer under `later_id` replaces it.
    pub fn answer_for_now(&mut self, id: &str, answer: Answer<'_>, later_id: &str) {
        let Some(place) = self.waiting_for(id) else { return self.answer(id, answer) };
        self.round += 1;
        self.record_answer(place, answer);
        self.note_id(later_id);
        if let Some(waiting) = &mut self.queue[place].waiting {
            waiting.id = hash((self.conversation, later_id));
        }
    }

    fn record_answer(&mut self, place: usize, answer: Answer<'_>) {
        self.join_turn(place);
        let Queued { call, waiting, quote, is_replaced, .. } = &mut self.queue[place];
        let (Some(waiting), Some(recorder)) = (waiting, &mut self.recorder) else { return };
        let verdict = Verdict::on(answer, &waiting.subject.arguments);
        let (answer, first_size) = (verdict.answer(), call.result_bytes);
        self.inferred += u64::from(verdict.is_inferred && !*is_replaced);
        recorder.answer(&waiting.subject, &answer, call);
        if let Some(quote) = quote {
            quote.add_answer(answer.content);
        }
        // What a request prints after its first answer reaches the model in the answers of other calls.
        let limit = if self.has_uncut_answers { CUT_AT_BYTES } else { u32::MAX };
        call.result_bytes = first_size.or(call.result_bytes).map(|bytes| bytes.min(limit));
        call.failed = answer.outcome == Outcome::Failed;
        call.unanswered = (answer.outcome == Outcome::Cancelled).then_some(Unanswered::Cancelled);
        call.end_time = answer.time.or(call.end_time);
    }

    /// Sets the token usage of the last request's turn, unless it is set already.
    pub fn set_usage(&mut self, usage: &Value<'_>) {
        let last =
            self.queue.back_mut().filter(|last| last.conversation == self.conversation && !self.is_last_left_out);
        if let Some(last) = last.filter(|last| last.call.input_tokens.is_none()) {
            (last.call.input_tokens, last.call.output_tokens) = rounded_tokens(usage);
        }
    }

    /// [`Log::set_usage`], for a log that has the usage before the turn's calls.
    pub fn set_next_usage(&mut self, usage: &Value<'_>) {
        self.next_tokens = Some((self.conversation, rounded_tokens(usage)));
    }

    /// Takes a call whose arguments the log omits. It counts as a call with no records, unless a copy with arguments
    /// comes too.
    pub fn add_without_arguments(&mut self, identity: Option<u64>, call: Call) {
        self.without_arguments.push((identity, call));
    }

    /// Says that the last request will get no answer.
    pub fn stop_waiting(&mut self) {
        let waiting = self.queue.back_mut().filter(|_| !self.is_last_left_out).and_then(|queued| queued.waiting.take());
        self.waiting_bytes -= waiting.map_or(0, |waiting| waiting.bytes);
    }

    /// Stops waiting for answers.
    pub fn finish(&mut self) {
        self.awaits_tokens = false;
        self.queue.iter_mut().for_each(|queued| queued.waiting = None);
        for (identity, call) in std::mem::take(&mut self.without_arguments) {
            if self.is_new(identity) {
                self.queue.push_back(Queued { call, ..Queued::default() });
            }
        }
    }

    fn is_new(&mut self, identity: Option<u64>) -> bool {
        identity.is_none_or(|identity| self.identities.insert(identity))
    }

    pub fn next_call(&mut self, is_wanted: bool) -> Option<(Call, Option<Quote>)> {
        loop {
            let is_full = self.queue.len() > MAX_WAITING || self.waiting_bytes > MAX_WAITING_BYTES;
            let is_kept_back = self.awaits_tokens && self.queue.len() == 1;
            (is_full || self.queue.front()?.waiting.is_none() && !is_kept_back).then_some(())?;
            let Queued { call, waiting, quote, is_replaced, .. } = self.queue.pop_front()?;
            self.waiting_bytes -= waiting.map_or(0, |waiting| waiting.bytes);
            if !is_replaced {
                let wanted = quote.filter(|_| is_wanted).zip(self.recorder.as_ref());
                let quote = wanted.map(|(text, recorder)| text.quote(&call, recorder.catalog()));
                return Some((call, quote));
            }
        }
    }
}

/// Rounded, since the growth from one turn to the next would give an answer's exact length.
fn rounded_tokens(usage: &Value<'_>) -> Tokens {
    let (input, output) = usage::tokens_in(usage);
    let rounded = |tokens: f64| (input > 0.0).then(|| ((tokens / TOKEN_STEP).round() * TOKEN_STEP) as u32);
    (rounded(input), rounded(output))
}
