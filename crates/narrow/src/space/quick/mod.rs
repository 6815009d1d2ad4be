//! Quick ways to the contact of capsules, boxes and small hulls, in `f32`.
//!
//! Each has a bound on its error, and leaves shapes that are within that of touching to the general method. They use no
//! fused multiply-add and no sum across lanes, so every level of vector instructions gives the same bits.

mod boxes;
mod capsule_and_solid;
mod capsules;
mod contact;
mod hulls;
mod lanes;
mod outcome;
mod points;
mod solid;

pub(super) use contact::quick_contact;
pub(super) use outcome::Outcome;
