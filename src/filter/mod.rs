//! Picks the tools that suit a task.
//!
//! A [`Catalog`] scores every tool by keywords and, where the host supplies vectors, by cosine.
//! It fuses the two into one ranking. A selection goes on from there: it scores each clause too,
//! works out how likely each tool and its companions are to be needed, and cuts the list within the
//! limits.
//!
//! ```
//! use toolsift::filter::{CatalogBuilder, Query, Rules};
//! use toolsift::value::Value;
//!
//! let mut builder = CatalogBuilder::default();
//! builder.add(&Value::parse(r#"{"name": "send_email"}"#)?)?;
//! builder.add(&Value::parse(r#"{"name": "addEvent", "description": "Schedule a meeting"}"#)?)?;
//! let catalog = builder.finish();
//!
//! let matches = catalog.rank(&Query::from("scheduling"), &Rules::default());
//! assert_eq!((matches.len(), matches[0].slot), (1, 1));
//! # Ok::<(), toolsift::Error>(())
//! ```

mod catalog;
mod companions;
mod content_id;
mod cosine;
mod cut;
mod deprecation;
mod doubt;
mod effects;
mod evidence;
mod hints;
mod history;
mod keywords;
pub mod limits;
mod name_nouns;
mod names;
mod needs;
mod options;
mod prefixes;
mod query;
mod ranking;
mod role;
mod scores;
mod selection;
mod servers;
mod shapes;
mod slots;
mod snapshot;
mod terms;
pub mod text;
mod tokens;
mod tool;
mod vectors;

pub use catalog::{Catalog, CatalogBuilder};
pub use companions::{CompanionReason, SlotCompanion};
pub use content_id::content_id;
pub use cosine::cosine;
pub use doubt::Doubt;
pub use options::{Fallback, Rules, SelectLimits};
pub use query::Query;
pub use ranking::SlotMatch;
pub use role::affirmed;
pub use selection::SlotSelection;
