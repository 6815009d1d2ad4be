//! Particle searches over MPI.

mod agreement;
mod checks;
mod columns;
mod cuts;
mod domain;
mod error;
mod halo;
mod link;
mod migration;
mod neighbors;
mod ordering;
mod region;
mod skin;
mod statistics;
mod step;

pub use {bytemuck, mpi};

pub use columns::Particle;
pub use domain::Domain;
pub use error::Error;
pub use neighbors::NeighborLists;
pub use statistics::Statistics;
pub use step::Step;
