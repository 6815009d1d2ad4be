//! Hard-hexagon Monte Carlo: a trial move stands if the hexagon then meets no other.

use std::f32::consts::TAU;

use jostle::{Body, Filter, Pose, Relation, Shape, Strategy, Vec2, World};
use jostle_scenes::Random;

use crate::race::{Tally, entrant_of, print_head, race, same_pairs};
use crate::settings::Settings;
use crate::worlds::{VALID, insert_all};

const A_SIDE: usize = 100;
/// Of hexagons with a radius of 0.5, which then cover 60% of the area.
const SPACING: f32 = 1.04;
const TRIALS: usize = 20_000;
/// As wide as a hexagon. Two rows of them lie around the box.
const CELLS_A_SIDE: usize = (A_SIDE as f32 * SPACING) as usize + 4;

struct Walk {
    poses: Vec<Pose>,
    random: Random,
}

impl Walk {
    fn new() -> Self {
        let at =
            |index: usize| Vec2::new((index % A_SIDE) as f32, (index / A_SIDE) as f32) * SPACING;
        Self {
            poses: (0..A_SIDE * A_SIDE)
                .map(|index| Pose::at(at(index)))
                .collect(),
            random: Random::new(1),
        }
    }

    fn trial(&mut self) -> (usize, Pose) {
        let index = self.random.below(self.poses.len());
        let pose = self.poses[index];
        let position = (pose.position() + self.random.point(-0.1, 0.1))
            .clamp(Vec2::ZERO, Vec2::splat((A_SIDE - 1) as f32 * SPACING));
        (
            index,
            Pose::new(position, pose.angle() + self.random.between(-0.2, 0.2)),
        )
    }

    fn answer(&self) -> Vec<[u32; 2]> {
        (0..)
            .zip(&self.poses)
            .map(|(index, pose)| [index, pose.position().x.to_bits()])
            .collect()
    }
}

fn cell_of(pose: &Pose) -> usize {
    (pose.position().y as usize + 2) * CELLS_A_SIDE + pose.position().x as usize + 2
}

pub fn against_own_cells(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("Hard hexagons, against own cells", 0.67, 0.67);
    print_head("cells and relate", "meets_any", "ns a trial");
    let corners: Vec<Vec2> = (0..6)
        .map(|corner| Vec2::from_angle(corner as f32 * TAU / 6.0) * 0.5)
        .collect();
    let hexagon = Shape::polygon(&corners).expect(VALID);

    let mut world = World::with_options(settings.options(Strategy::Auto));
    let ids = insert_all(
        &mut world,
        Walk::new()
            .poses
            .iter()
            .map(|&pose| Body::new(hexagon.clone(), pose)),
    );
    let mut cells = vec![Vec::new(); CELLS_A_SIDE * CELLS_A_SIDE];
    Walk::new()
        .poses
        .iter()
        .enumerate()
        .for_each(|(index, pose)| cells[cell_of(pose)].push(index));
    let mut entrants = [
        entrant_of(
            (Walk::new(), cells),
            |(walk, cells), _| {
                for _ in 0..TRIALS {
                    let (index, pose) = walk.trial();
                    let rows = [
                        cell_of(&pose) - CELLS_A_SIDE,
                        cell_of(&pose),
                        cell_of(&pose) + CELLS_A_SIDE,
                    ];
                    let mut near = rows
                        .iter()
                        .flat_map(|&middle| cells[middle - 1..=middle + 1].iter().flatten());
                    let meets = |there: Pose| {
                        there.position().distance_squared(pose.position()) <= 1.001
                            && jostle::relate(&hexagon, pose, &hexagon, there) != Relation::Apart
                    };
                    if !near.any(|&other| other != index && meets(walk.poses[other])) {
                        cells[cell_of(&walk.poses[index])].retain(|&other| other != index);
                        cells[cell_of(&pose)].push(index);
                        walk.poses[index] = pose;
                    }
                }
            },
            |(walk, _)| walk.answer(),
        ),
        entrant_of(
            (Walk::new(), world),
            |(walk, world), _| {
                for _ in 0..TRIALS {
                    let (index, pose) = walk.trial();
                    if !world.meets_any(&hexagon, pose, Filter::ALL.excluding(ids[index])) {
                        world.set_pose(ids[index], pose).expect(VALID);
                        walk.poses[index] = pose;
                    }
                }
            },
            |(walk, _)| walk.answer(),
        ),
    ];
    let times = race(&mut entrants, 1, settings.budget(), same_pairs);
    tally.compare(
        "10,000 at 60%",
        times[0].each(TRIALS),
        times[1].each(TRIALS),
    );
    vec![tally]
}
