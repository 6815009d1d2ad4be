//! Spheres and boxes that are not turned. Their difference is a box grown by a radius, so every query has a closed form.

mod crossing;
mod difference;

pub(super) use difference::Upright;
