//! `Particles`, against brute force in exact arithmetic.

mod determinism;
mod growth;
mod lasting;
mod oracle;
mod refusals;
mod scenes;
mod searches;

use jostle::{NeighborLists, Real};

/// `f32` or `f64`.
trait Number: Real + Default {
    /// Each number of a scene is multiplied by one of these.
    const SCALES: &[f64];

    fn of(value: f64) -> Self;
}

impl Number for f32 {
    const SCALES: &[f64] = &[1.0, 1.0, 1.0, 0.1, 1e-9, 1e-25, 1e-41, 1e25];

    fn of(value: f64) -> Self {
        value.clamp(f32::MIN.into(), f32::MAX.into()) as f32
    }
}

impl Number for f64 {
    const SCALES: &[f64] = &[
        1.0, 1.0, 1.0, 0.1, 1e-9, 1e-30, 1e-160, 1e-315, 1e30, 1e155, 1e300,
    ];

    fn of(value: f64) -> Self {
        value.clamp(f64::MIN, f64::MAX)
    }
}

fn sorted<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort();
    items
}

fn owned(lists: &NeighborLists) -> Vec<Vec<u32>> {
    lists.iter().map(<[u32]>::to_vec).collect()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}
