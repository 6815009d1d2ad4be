//! Bodies to *candidates*: the pairs that may meet, sorted by slot. Frames, manifolds and `relax` all ask here.
//!
//! | File | Finds |
//! | --- | --- |
//! | `search` | all that a request asks for, by way of the others |
//! | `among` | the pairs within a list of movers; if its boxes mislead, by `groups` of like layers |
//! | `crowd` | the pairs of boxes within one such group, by the broad phase and across a border by their `ghosts`; or those of `spheres` |
//! | `statics` | the pairs of movers with static bodies |
//! | `lookup` | the pairs of some bodies with those in a tree, after a glance at their `footprint` |
//!
//! They share a `job`, take their boxes and rods from `bounds`, and hand their pairs to the `sorter`.

mod among;
mod bounds;
mod crowd;
mod footprint;
mod ghosts;
mod groups;
mod job;
mod lookup;
mod search;
mod sorter;
mod spheres;
mod statics;

pub(crate) use bounds::{box_of_path, usual_width};
pub(crate) use search::{PairSearch, Request, Who, past_the_limit};
pub(crate) use sorter::{SortingRoom, rank};
