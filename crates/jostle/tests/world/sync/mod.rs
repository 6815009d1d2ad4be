//! Saves and deltas, on each kind of world, against the world that they came from.

mod damage;
mod deltas;
mod fixtures;
mod network;
mod saves;
mod values;
