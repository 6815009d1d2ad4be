//! Quick ways for tile maps, which look their cells up directly. Each hands what it cannot decide to the
//! general methods of `composite` and `surfaces`.

mod ball;
mod block;
mod cast;

pub(super) use ball::ball_contact;
pub(super) use block::block_contact;
pub use block::may_reach_into;
pub(super) use cast::ball_cast;
