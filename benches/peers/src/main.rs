//! Races jostle against its peers: the same frames, the same threads, in turns, answers compared.

mod boxes;
mod broad;
#[rustfmt::skip]
#[allow(clippy::needless_range_loop, reason = "it stands as a user would write it")]
mod cell_list;
mod edgeless;
mod edgeless_calls;
mod floors;
mod frame;
mod game;
mod grains;
mod growth;
mod hexagons;
mod narrow;
mod particles;
mod queries;
mod race;
mod rollback;
mod saves;
mod scaling;
mod settings;
mod shapes;
mod solids;
mod tiles;
mod uneven;
mod worlds;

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
            Race::Broad
            | Race::Rtree
            | Race::Space
            | Race::Frame
            | Race::Rapier
            | Race::Rays
            | Race::Neighbors => &settings.threads[..],
            _ => &[1],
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
                Race::Contact3 => solids::contacts,
                Race::Mesh => solids::rays,
                Race::Frame3 => solids::frames,
                Race::Frame => frame::against_the_fastest,
                Race::Rapier => frame::against_rapier,
                Race::Rays => queries::rays,
                Race::Neighbors => queries::neighbors,
                Race::Particles => particles::against_the_cell_list,
                Race::Uneven => uneven::against_a_gas,
                Race::Grains => grains::contacts,
                Race::Lists => grains::lists,
                Race::Tiles => tiles::against_boxes,
                Race::Floors => floors::against_side_by_side,
                Race::Edgeless => edgeless::against_plain,
                Race::EdgelessCalls => edgeless_calls::against_plain,
                Race::Relax => grains::relax,
                Race::Game => game::against_its_own_glue,
                Race::Hexagons => hexagons::against_own_cells,
                Race::Growth => growth::against_a_tenth,
                Race::Rollback => rollback::against_the_plain_case,
                Race::Saves => saves::against_a_second,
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
