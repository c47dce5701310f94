use serde::Deserialize;
use tsify::Tsify;

use crate::value::Value;
use crate::{Error, Result};

/// What `select` returns when there is no query, or too little matches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Fallback {
    /// Every tool.
    #[default]
    All,
    /// Only the tools in `always` and `previous`, and any weak matches.
    Always,
}

/// The bounds on a selection. `limit` and `maxTokens` also apply to `always` and to the fallback.
#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SelectLimits {
    /// The most tools to return, including those in `always`.
    #[tsify(optional)]
    pub limit: Option<f64>,
    /// The most tokens that the returned tools' definitions may take.
    #[tsify(optional)]
    pub max_tokens: Option<f64>,
    /// The lowest cosine similarity at which a tool matches, from -1 to 1. A good value depends on the embedding model.
    #[tsify(optional)]
    pub min_cosine: Option<f64>,
    /// What to return with no query or no match: `"all"` tools (the default), or only those in the `always` option.
    #[tsify(optional)]
    pub fallback: Option<Fallback>,
}

impl SelectLimits {
    /// Reads and checks the host's options.
    pub fn read(options: &Value) -> Result<Self> {
        let limits: Self = options.typed()?;
        let require = |number: Option<f64>, holds: fn(f64) -> bool, rule: &str| {
            if number.is_none_or(holds) { Ok(()) } else { Err(Error::out_of_range(rule)) }
        };
        require(limits.limit, |n| n >= 0.0 && n.trunc() == n, "limit must be a whole number, 0 or more")?;
        require(limits.max_tokens, |n| n >= 0.0, "maxTokens must be 0 or more")?;
        require(limits.min_cosine, |n| n.abs() <= 1.0, "minCosine must be from -1 to 1")?;
        Ok(limits)
    }
}

/// Everything besides the query that shapes a ranking or a selection.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules<'a> {
    /// The bounds.
    pub limits: SelectLimits,
    /// Not zero at each slot that is to be treated as absent. May be empty.
    pub hidden: &'a [u8],
    /// The slots to select whatever the query.
    pub always: &'a [u32],
    /// The slots that earlier turns were given, in their order.
    pub previous: &'a [u32],
}

impl Rules<'_> {
    #[inline(always)]
    pub(super) fn shows(&self, slot: usize) -> bool {
        self.hidden.get(slot).is_none_or(|&hidden| hidden == 0)
    }

    pub(super) fn limit(&self) -> Option<usize> {
        self.limits.limit.map(|limit| limit as usize)
    }
}
