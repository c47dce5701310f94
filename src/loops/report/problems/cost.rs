//! What each call cost in tokens.
//!
//! A model reads the whole conversation in every turn. So a needless call costs all that came before it, and an
//! answer costs its size again in each later turn. A log's own counts are used where it has them.

use std::iter::Sum;

use crate::loops::report::table::Row;

const BYTES_PER_TOKEN: f64 = 4.0;
/// What is assumed for the instructions and tool definitions, and for the model's words in one turn.
const PROMPT_TOKENS: f64 = 4_000.0;
const OUTPUT_TOKENS: f64 = 100.0;
/// At about this size, hosts replace a conversation by a summary.
const MAX_CONTEXT_TOKENS: f64 = 200_000.0;

#[derive(Clone, Copy, Default)]
pub struct Tokens {
    pub count: f64,
    pub is_estimated: bool,
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let add = |a: Self, b: Self| Self { count: a.count + b.count, is_estimated: a.is_estimated || b.is_estimated };
        all.fold(Self::default(), add)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Its share of the turn in which it was sent.
    pub of_call: Tokens,
    /// Its answer, as often as the model read that.
    pub of_answer: Tokens,
}

/// The calls that a model sent together.
struct Turn<'a> {
    calls: &'a [&'a Row],
    input: Tokens,
    output: f64,
    answer_bytes: f64,
}

/// The cost of each call of one conversation, and the number of its turn.
pub fn costs(calls: &[&Row]) -> Vec<(Cost, usize)> {
    let turns = turns(calls);
    let mut costs = Vec::with_capacity(calls.len());
    let mut readings = 0.0;
    for (number, turn) in turns.iter().enumerate().rev() {
        let is_summarized =
            |after: usize| matches!(turns.get(after..after + 2), Some([a, b]) if b.input.count < a.input.count / 2.0);
        readings = 1.0 + if is_summarized(number + 1) { 0.0 } else { readings };
        let answers = answer_tokens(turn, turns.get(number + 1));
        for call in turn.calls.iter().rev() {
            let share = bytes_of(call) / turn.answer_bytes.max(1.0);
            let of_call = Tokens { count: (turn.input.count + turn.output) / turn.calls.len() as f64, ..turn.input };
            costs.push((
                Cost { of_call, of_answer: Tokens { count: answers.count * share * readings, ..answers } },
                number,
            ));
        }
    }
    costs.reverse();
    costs
}

fn turns<'a>(calls: &'a [&'a Row]) -> Vec<Turn<'a>> {
    let mut context = PROMPT_TOKENS;
    let turn = |calls: &'a [&'a Row]| {
        let measured = calls.iter().filter_map(|call| call.tokens).next_back();
        let (input, output) =
            measured.map_or((context, OUTPUT_TOKENS), |[input, output]| (input.into(), output.into()));
        let answer_bytes: f64 = calls.iter().map(|call| bytes_of(call)).sum();
        context = input + output + answer_bytes / BYTES_PER_TOKEN;
        if context > MAX_CONTEXT_TOKENS {
            context = PROMPT_TOKENS;
        }
        Turn { calls, input: Tokens { count: input, is_estimated: measured.is_none() }, output, answer_bytes }
    };
    calls.chunk_by(|earlier, later| later.attempt.is_sent_with(&earlier.attempt)).map(turn).collect()
}

/// The tokens of a turn's answers. The growth of the next turn's input measures them, unless it is more than a token
/// for each byte: then the user added text too, and the size is estimated.
fn answer_tokens(turn: &Turn<'_>, next: Option<&Turn<'_>>) -> Tokens {
    let next = next.filter(|next| !next.input.is_estimated && !turn.input.is_estimated);
    let growth = next.map(|next| next.input.count - turn.input.count - turn.output);
    let measured = growth.filter(|growth| (1.0..=turn.answer_bytes).contains(growth));
    Tokens { count: measured.unwrap_or(turn.answer_bytes / BYTES_PER_TOKEN), is_estimated: measured.is_none() }
}

fn bytes_of(call: &Row) -> f64 {
    call.result_bytes.unwrap_or(0).into()
}
