//! Races jostle against its peers: the same frames, the same threads, in turns, answers compared.

mod boxes;
mod broad;
#[rustfmt::skip]
mod cell_list;
mod frame;
mod narrow;
mod particles;
mod queries;
mod race;
mod scaling;
mod settings;
mod shapes;

use clap::{Parser, ValueEnum};

use crate::settings::{Race, Settings};

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    let settings = Settings::parse();
    let races = if settings.races.is_empty() {
        Race::value_variants()
    } else {
        &settings.races
    };
    let mut rows = Vec::new();
    for race in races {
        let threads = match race {
            Race::Contact | Race::Particles | Race::Scaling => &[1],
            _ => &settings.threads[..],
        };
        for &threads in threads {
            println!(
                "\n{race:?}, {threads} thread(s), {}",
                settings.simd.unwrap_or_default()
            );
            let run = match race {
                Race::Broad => broad::against_the_fastest,
                Race::Rtree => broad::against_rstar,
                Race::Space => broad::in_space,
                Race::Contact => narrow::manifolds,
                Race::Frame => frame::against_the_fastest,
                Race::Rapier => frame::against_rapier,
                Race::Rays => queries::rays,
                Race::Neighbors => queries::neighbors,
                Race::Particles => particles::against_the_cell_list,
                Race::Scaling => scaling::against_itself,
            };
            let tallies = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()?
                .install(|| run(&settings));
            rows.extend(tallies.iter().filter_map(|tally| tally.row(threads)));
        }
    }
    println!(
        "\n{:<44} {:>7} {:>7} {:>7}   target",
        "times as fast as the peer", "threads", "mean", "worst"
    );
    rows.iter().for_each(|row| println!("{row}"));
    Ok(())
}
