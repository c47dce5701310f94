//! In code mode the model sends a script, and the script calls the tools. Those calls then stand in its place.

use super::{Log, MAX_WAITING};
use crate::answer::rounded;
use crate::traces::logs::event::{Event, Request};

impl Log {
    /// Records a request that a script made, in that script's turn. `runner` is the tool that runs scripts.
    pub fn request_by_script(&mut self, runner: &str, request: Request<'_>) {
        let Some(place) = self.running_script(runner) else { return self.take(Event::Request(request)) };
        let script = &mut self.queue[place];
        script.is_replaced = true;
        let (turn, tokens) = (script.call.turn.clone(), (script.call.input_tokens, script.call.output_tokens));
        let script_id = script.waiting.as_ref().map(|waiting| waiting.id);
        let Some(call) = self.request(request) else { return };
        (call.turn, (call.input_tokens, call.output_tokens)) = (turn, tokens);
        if let Some(queued) = self.queue.back_mut() {
            queued.script = script_id;
        }
    }

    /// Whether the request that waits under this id is a script that has made calls.
    pub fn has_made_calls(&self, id: &str) -> bool {
        self.waiting_for(id).is_some_and(|place| self.queue[place].is_replaced)
    }

    /// The scripts of a turn run one after the other.
    fn running_script(&self, runner: &str) -> Option<usize> {
        let latest_first = self.queue.iter().enumerate().rev().take(MAX_WAITING);
        let mut scripts = latest_first
            .filter(|(_, it)| it.waiting.is_some() && it.call.tool == runner && it.conversation == self.conversation);
        let last = scripts.next()?;
        Some(scripts.take_while(|(_, it)| it.round == last.1.round).last().unwrap_or(last).0)
    }

    /// The model sees only the script's output, so the sizes of its calls' answers are scaled down to fit that. If the
    /// script failed and none of its calls did, the script itself is kept as a failed call.
    pub(super) fn close_script(&mut self, place: usize, id: u64, has_failed: bool) {
        let mut queued = self.queue.range_mut(place..);
        let Some(script) = queued.next() else { return };
        let calls = Vec::from_iter(queued.filter(|it| it.script == Some(id)).map(|it| &mut it.call));
        script.is_replaced = !has_failed || calls.iter().any(|call| call.failed);
        let total: f64 = calls.iter().filter_map(|call| call.result_bytes).map(f64::from).sum();
        let Some(given) = script.call.result_bytes.map(f64::from).filter(|given| *given < total) else { return };
        for call in calls {
            call.result_bytes = call.result_bytes.map(|bytes| rounded((f64::from(bytes) * given / total) as u32));
        }
    }
}
