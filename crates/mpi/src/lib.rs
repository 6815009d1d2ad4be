//! The particle searches of [`jostle`], spread over the ranks of MPI.
//!
//! Each rank has a [`Domain`], which owns the particles of one box of space. A search moves particles to
//! their owners, copies those near a border to the neighbouring ranks, and gives a [`Step`] with the
//! pairs. They are exactly those of [`jostle::Particles`] in one process, on any number of ranks. Bad
//! input on one rank is the same [`Error`] on all.
//!
//! ```
//! use jostle_mpi::Domain;
//! use jostle_mpi::mpi::{self, Threading, traits::Communicator};
//!
//! let (universe, _) = mpi::initialize_with_threading(Threading::Funneled).unwrap();
//! let world = universe.world();
//! let mut domain = Domain::<f64, 2>::new(&world)?;
//! domain.set_period([Some(1000.0), None])?;
//! // Each rank inserts a share of a ring of beads.
//! for id in (world.rank() as u64..1000).step_by(world.size() as usize) {
//!     domain.insert(id, [id as f64, 0.0], 0.5, ());
//! }
//!
//! let step = domain.pairs_touching()?;
//! for (index, neighbors) in step.neighbors().iter().enumerate() {
//!     if step.ids()[index] == 0 {
//!         let ids = neighbors.iter().map(|&other| step.ids()[other as usize]);
//!         assert!(ids.eq([1, 999]));
//!     }
//! }
//! # Ok::<(), jostle_mpi::Error>(())
//! ```
//!
//! Building needs an MPI library and libclang. Start one rank for each core, as in
//! `RAYON_NUM_THREADS=1 mpiexec -n 4 PROGRAM`. The manual's page `docs/mpi.md` has a whole simulation, the
//! traffic of a step, and the limits.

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

pub use mpi;

pub use columns::Particle;
pub use domain::Domain;
pub use error::Error;
pub use neighbors::NeighborLists;
pub use statistics::Statistics;
pub use step::Step;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mpi.md")]
struct Manual;
