//! The way to the nearest exit from anywhere on the floor.

mod field;
mod lattice;
mod march;

pub use field::Field;
pub use lattice::Lattice;
