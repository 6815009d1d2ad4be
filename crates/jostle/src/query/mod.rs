//! Questions about the bodies, as they are or as they were. Nothing here knows of a world.

mod cast;
mod debug;
mod filter;
mod hits;
mod methods;
mod neighbor_lists;
mod neighbor_ranks;
mod neighbor_search;
mod neighbors;
mod overlay;
mod past;
mod results;
mod view;

pub(crate) use cast::{Cast, as_cast};
pub use debug::{BodyState, DebugLine};
pub(crate) use debug::{add_outline, state_of};
pub(crate) use filter::Criteria;
pub use filter::Filter;
pub(crate) use methods::queries;
pub use neighbors::Neighbors;
pub use past::Past;
pub use results::{BodyHit, Nearby, Neighbor};
pub(crate) use view::View;
