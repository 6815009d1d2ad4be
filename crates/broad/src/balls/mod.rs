//! Searches among balls and points, in open or periodic space: what `Particles` runs on.
//!
//! The `grid` is the fast way to pairs. It takes the balls that lie together and are of like size,
//! and leaves the *misfits* to a further grid. The `tree` takes what no grid suits, and finds the
//! nearest. Both test in lanes with a known error, and where that cannot decide, `exact` does.
//!
//! `search` is the way in. It runs those `rounds`, and for a skin it can `sift` candidates and watch
//! for `drift`. The lists of a world's bodies that lie unevenly are `swept` instead.

mod check;
mod differences;
mod drift;
mod exact;
mod excess;
mod grid;
mod input;
mod lanes;
mod lists;
mod rounds;
mod search;
mod sift;
mod space;
mod swept;
mod tree;
mod wide_sum;

pub use check::{are_same, first_non_finite, largest_if_valid};

pub use input::{Balls, Numbers, Question};
pub use lists::Lists;
pub use rounds::{PastLimit, Settings};
pub use search::{BallSearch, new_search};
pub use sift::Sifter;
pub use space::{Space, nearest_offset};
