//! The quickest way to a goal from anywhere on the floor.

mod congestion;
mod field;
mod lattice;
mod march;
mod routes;

pub use field::Field;
pub use lattice::Lattice;
pub use routes::{HEAD_ON, Progress, Routes};
