//! For a long request, favours the tools of the servers that match it best.
//!
//! A long request has words that match something on every server. But it is usually done with a few servers, and needs
//! tools of theirs that it never describes. So need moves from the other servers to all the tools of those few.

use super::companions::{CompanionReason, Link};
use super::needs::Needs;

/// The effect starts at this many terms, and is at full strength from [`LONG_TASK`].
const SHORT_TASK: f32 = 10.0;
const LONG_TASK: f32 = 40.0;
/// The need that the best server's tools share, beside 1 for the need that its matches have.
const SERVER_NEED: f32 = 2.0;
/// A server with less strength would pass on almost no need, and is skipped.
const MIN_STRENGTH: f32 = 0.03;

/// A server, by its best match for the whole request.
struct Server {
    id: u32,
    best: usize,
    /// 1 for the best server, and less for the others.
    strength: f32,
}

impl Needs<'_> {
    /// `best` are the whole request's matches with their relative scores, best first. Returns each leading server's
    /// best match, with links to that server's tools.
    pub fn favour_leading_servers(&mut self, best: &[(usize, f32)]) -> Vec<(usize, Vec<Link>)> {
        let scorer = self.ranking.scorer;
        let links = &scorer.catalog.links;
        let length = ((scorer.parsed.terms.list.len() as f32 - SHORT_TASK) / (LONG_TASK - SHORT_TASK)).min(1.0);
        let server_of = |slot| links.profile(slot).server;
        let tools_of = |id| links.on_server(id).filter(|&slot| scorer.rules.shows(slot));
        let Some(&(first, _)) = best.first().filter(|_| length > 0.0) else { return Vec::new() };
        if tools_of(server_of(first)).count() == scorer.visible {
            return Vec::new();
        }
        let mut servers: Vec<Server> = Vec::new();
        // Tools of no known server have nothing in common.
        for &(slot, relative) in best.iter().filter(|&&(slot, _)| server_of(slot) != 0) {
            if servers.iter().all(|server| server.id != server_of(slot)) {
                servers.push(Server { id: server_of(slot), best: slot, strength: relative.powi(self.power) });
            }
        }
        let least = best.last().map_or(0.0, |&(_, relative)| relative.powi(self.power));
        let mut amount = 0.0;
        for candidate in self.candidates.iter_mut() {
            let id = server_of(candidate.slot);
            amount += if id == server_of(first) { candidate.own } else { 0.0 };
            let strength = servers.iter().find(|server| server.id == id).map_or(least, |server| server.strength);
            if id != 0 {
                candidate.own = (candidate.own * strength.powf(length)).max(f32::MIN_POSITIVE);
            }
        }
        let share = |Server { id, best, strength }| {
            let weight = length * SERVER_NEED * amount * strength * strength / tools_of(id).count() as f32;
            (best, tools_of(id).map(|slot| Link { slot, weight, reason: CompanionReason::Related }).collect())
        };
        servers.into_iter().filter(|server| server.strength >= MIN_STRENGTH).map(share).collect()
    }
}
