//! Compares two analyses: did a change help?
//!
//! Each side is analyzed alone, and only counts are compared, since hashes mean nothing outside their scope.

mod errors;
mod evidence;
mod outages;
mod results;
mod side;

use std::cmp::Reverse;

use errors::ErrorTest;
use evidence::{Goal, MIN_SCOPES, Test, critical_value};
pub use results::{
    ArgumentDiff, Count, Diff, ErrorDiff, Measure, Measures, Outage, SideScopes, ToolDiff, ToolSide, Trend,
};
use rustc_hash::FxHashMap;
use side::{Judged, ToolCalls, sample};

use super::report::Report;

/// The most corrected arguments that are compared for one tool.
const MAX_ARGUMENTS: usize = 16;

/// The calls before and after, each by scope.
type Sides<'s, 'a> = [Vec<&'s Judged<'a>>; 2];

impl<'a> Diff<'a> {
    /// Sets each tool's rates side by side, and says which have changed.
    pub fn new(before: &'a Report, after: &'a Report) -> Self {
        let mut pairs = paired(side::tools(before), side::tools(after));
        pairs.iter_mut().for_each(outages::mark);
        exclude_incomparable_waste(&mut pairs);
        pairs.chunks_mut(1).for_each(exclude_incomparable_waste);
        let total = RateTests::new(&[0, 1].map(|side| {
            let mut calls: Vec<_> = pairs.iter().flat_map(|pair| &pair[side].calls).collect();
            calls.sort_by_key(|call| call.scope());
            calls
        }));
        let tests: Vec<_> = pairs.iter().map(ToolTests::new).collect();
        let all = tests.iter().flat_map(ToolTests::all).chain(&total.0);
        let z = critical_value(all.filter(|test| test.has_power).count());

        let mut tools: Vec<_> = pairs.into_iter().zip(&tests).map(|(pair, tests)| tests.judge(pair, z)).collect();
        tools.sort_by_key(|tool| Reverse(tool.rank()));
        let scopes = SideScopes { before: before.scopes.len(), after: after.scopes.len() };
        let has_enough_scopes = scopes.before.min(scopes.after) >= MIN_SCOPES;
        Self {
            before: before.summary(),
            after: after.summary(),
            scopes,
            has_enough_scopes,
            total: total.judge(z),
            tools,
        }
    }
}

impl ToolDiff<'_> {
    /// A proven change comes first, then a possible one. A move is weighed in calls, since the rate of a tool with
    /// two calls swings widely.
    fn rank(&self) -> impl Ord + use<> {
        let Measures { first_try, failures, wasted, answer_bytes } = self.rates;
        let may_have_moved = [first_try, failures, wasted, answer_bytes].iter().any(|it| it.times_needed.is_some());
        let calls_moved = |Measure { before, after, .. }| {
            ((after.rate() - before.rate()).abs() * before.of.min(after.of) as f64).round() as u64
        };
        let moved = [first_try, failures, wasted].into_iter().filter(|it| it.trend != Trend::Steady).map(calls_moved);
        let (is_redefined, calls) = (self.definition_changed == Some(true), self.before.calls + self.after.calls);
        (self.has_moved(), may_have_moved, is_redefined, moved.max().unwrap_or(0), calls)
    }

    fn has_moved(&self) -> bool {
        let Measures { first_try, failures, wasted, answer_bytes } = &self.rates;
        let details = self.arguments.iter().map(|it| &it.corrections).chain(self.errors.iter().map(|it| &it.failures));
        let mut all = [first_try, failures, wasted, answer_bytes].into_iter().chain(details);
        self.outside_outages.is_some() || all.any(|measure| matches!(measure.trend, Trend::Better | Trend::Worse))
    }
}

/// Each tool's calls on both sides. Older traces name no server, so a name that each side has once is one tool,
/// unless the two name different servers.
fn paired<'a>(before: Vec<ToolCalls<'a>>, after: Vec<ToolCalls<'a>>) -> Vec<[ToolCalls<'a>; 2]> {
    let mut servers = FxHashMap::<&str, [Vec<Option<&str>>; 2]>::default();
    for (side, tools) in [&before, &after].into_iter().enumerate() {
        tools.iter().for_each(|it| servers.entry(it.tool).or_default()[side].push(it.server));
    }
    let (mut pairs, mut places) = (Vec::<[ToolCalls<'a>; 2]>::new(), FxHashMap::default());
    for (side, tools) in [before, after].into_iter().enumerate() {
        for calls in tools {
            let server = match servers[calls.tool].each_ref().map(Vec::as_slice) {
                [[old], [new]] => calls.server.or(*old).or(*new),
                _ => calls.server,
            };
            let place = *places.entry((server, calls.tool)).or_insert_with(|| {
                pairs.push(Default::default());
                pairs.len() - 1
            });
            pairs[place][side] = calls;
        }
    }
    pairs
}

/// Without digests of answers, the rules find more loops. So if only one side has digests, waste is not compared.
fn exclude_incomparable_waste(pairs: &mut [[ToolCalls<'_>; 2]]) {
    let has_digests =
        |side: usize| pairs.iter().flat_map(|pair| &pair[side].calls).filter_map(Judged::has_digest).max();
    if let (Some(before), Some(after)) = (has_digests(0), has_digests(1))
        && before != after
    {
        let calls = pairs.iter_mut().flat_map(|pair| &mut pair[usize::from(before)].calls);
        calls.for_each(|call| call.is_waste_excluded = true);
    }
}

fn test<T: Into<u64>>([before, after]: &Sides<'_, '_>, goal: Goal, counts: &dyn Fn(&Judged<'_>) -> Option<T>) -> Test {
    Test::new(&sample(before, counts), &sample(after, counts), goal)
}

/// [`Measures`], not yet judged.
struct RateTests([Test; 4]);

impl RateTests {
    fn new(sides: &Sides<'_, '_>) -> Self {
        Self([
            test(sides, Goal::Higher, &|call| (call.is_first_try && call.is_answered()).then_some(!call.failed())),
            test(sides, Goal::Lower, &|call| call.is_answered().then_some(call.failed())),
            test(sides, Goal::Lower, &|call| {
                (call.is_comparable() && !call.is_waste_excluded).then_some(call.is_wasted)
            }),
            // An error is short, so a tool that starts to work would seem to get worse.
            test(sides, Goal::Smaller, &|call| call.row.result_bytes.filter(|_| !call.failed())),
        ])
    }

    fn judge(&self, z: f64) -> Measures {
        let [first_try, failures, wasted, answer_bytes] = self.0.each_ref().map(|test| test.judge(z));
        Measures { first_try, failures, wasted, answer_bytes }
    }
}

/// A [`ToolDiff`], not yet judged.
struct ToolTests<'a> {
    rates: RateTests,
    outside_outages: Option<RateTests>,
    arguments: Vec<(&'a str, Test)>,
    errors: Vec<ErrorTest<'a>>,
}

impl<'a> ToolTests<'a> {
    fn new(pair: &[ToolCalls<'a>; 2]) -> Self {
        let all = pair.each_ref().map(|side| side.calls.iter().collect());
        let outside = pair.each_ref().map(|side| side.calls.iter().filter(|call| !call.is_in_outage).collect());
        let of_argument = |name: &'a str| {
            (name, test(&outside, Goal::Lower, &|call| call.is_comparable().then(|| call.corrected.contains(&name))))
        };
        let has_outage = pair.iter().any(|side| !side.summary.outages.is_empty());
        Self {
            rates: RateTests::new(&all),
            outside_outages: has_outage.then(|| RateTests::new(&outside)),
            arguments: most_corrected(&outside).into_iter().map(of_argument).collect(),
            errors: ErrorTest::all(&all),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Test> {
        let outside = self.outside_outages.iter().flat_map(|tests| &tests.0);
        // A tool's only error is tested already, as its failures.
        let errors = self.errors.iter().map(|it| &it.test).filter(|test| !self.rates.0.contains(test));
        self.rates.0.iter().chain(outside).chain(self.arguments.iter().map(|(_, test)| test)).chain(errors)
    }

    fn judge(&self, [before, after]: [ToolCalls<'a>; 2], z: f64) -> ToolDiff<'a> {
        let [old, new] = [&before, &after].map(|side| {
            let mut hashes = side.summary.definitions.clone();
            hashes.sort();
            hashes
        });
        let argument = |(argument, test): &(&'a str, Test)| ArgumentDiff { argument, corrections: test.judge(z) };
        let rates = self.rates.judge(z);
        ToolDiff {
            server: after.server.or(before.server),
            tool: if after.calls.is_empty() { before.tool } else { after.tool },
            before: before.summary,
            after: after.summary,
            definition_changed: (!old.is_empty() && !new.is_empty()).then_some(old != new),
            rates,
            outside_outages: self.outside_outages.as_ref().map(|tests| tests.judge(z)),
            arguments: self.arguments.iter().map(argument).collect(),
            errors: self.errors.iter().map(|error| error.judge(z, &rates.failures)).collect(),
        }
    }
}

fn most_corrected<'a>(sides: &Sides<'_, 'a>) -> Vec<&'a str> {
    let mut counts = FxHashMap::<&str, usize>::default();
    sides.iter().flatten().flat_map(|call| &call.corrected).for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names: Vec<_> = counts.keys().copied().collect();
    names.sort_by(|a, b| counts[b].cmp(&counts[a]).then(a.cmp(b)));
    names.truncate(MAX_ARGUMENTS);
    names
}
