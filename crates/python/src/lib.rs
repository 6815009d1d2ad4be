//! `jostle._core`, the native part of the Python package.
//!
//! The modules in `python/jostle` are the API. They turn each argument into an array of the right shape and type.
//! This crate checks the numbers in it, calls the engine, and gives back columns.

mod answers;
mod bodies;
mod boxes;
mod casts;
mod characters;
mod columns;
mod edits;
mod errors;
mod frames;
mod geometries;
mod ids;
mod inputs;
mod join;
mod particles;
mod past;
mod pictures;
mod poses;
mod queries;
mod regions;
mod relations;
mod rows;
mod shapes;
mod threads;
mod world;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        bodies::{all_ids, contains, count, positions, properties, rotations, shapes_of, tags},
        boxes::pairs_of_boxes,
        casts::{cast_rays, sweep},
        characters::{move_and_slide, relax},
        edits::{insert, remove, set_poses, set_positions, set_tile, teleport, update},
        frames::{contacts, detect, events, first_hits},
        geometries::shapes_of_geometries,
        inputs::are_ready,
        join::pairs_meeting,
        particles::Particles,
        past::Past,
        pictures::{debug_lines, svg},
        regions::{bodies_in_boxes, bodies_meeting, bodies_within, distances, nearest},
        relations::{contact, distance, encloses, relate},
        shapes::Shape,
        threads::{
            after_fork_in_child, after_fork_in_parent, before_fork, get_num_threads,
            set_num_threads,
        },
        world::World,
    };

    #[pymodule_export]
    const DEFAULT_PAIR_LIMIT: usize = jostle::Options::DEFAULT_PAIR_LIMIT;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
