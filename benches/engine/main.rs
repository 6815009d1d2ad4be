//! Criterion benchmarks. `cargo bench -- frame` runs those whose names hold `frame`.

mod broad;
mod frame;
mod manifolds;
mod moves;
mod narrow;
mod queries;
mod stage;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .configure_from_args();
    broad::strategies(&mut criterion);
    narrow::pairings(&mut criterion);
    narrow::point_in_polygon(&mut criterion);
    frame::whole_frames(&mut criterion);
    queries::rays_among_moves(&mut criterion);
    moves::characters(&mut criterion);
    manifolds::brick_wall(&mut criterion);
    criterion.final_summary();
}
