//! Characters with seeded random input roam levels in space. `referee` judges each move by other queries.

mod level;
mod referee;

use jostle::glam::Quat;
use jostle::{Body, Pose3, Shape3, Slide3, Vec3, World3};
use jostle_scenes::Random;

use self::referee::{Hero, Referee};

const GRAVITY: f32 = 0.005;
const JUMP: f32 = 0.13;

/// What a walk has come across.
#[derive(Debug, Default)]
struct Seen {
    distance: f32,
    on_floor: usize,
    at_wall: usize,
    highest_floor: f32,
}

/// Walks, rests and jumps for so many frames. Whoever leaves the level over its edge starts again.
fn roam(level: &[Body<Shape3>], hero: Hero, start: Vec3, frames: usize, seed: u64) -> Seen {
    let mut world = World3::new();
    world
        .insert_many(level.iter().map(|body| body.clone().with_static(true)))
        .unwrap();
    let mut referee = Referee::new(world.clone(), hero);
    let mut pose = Pose3::new(start, Quat::from_rotation_y(0.4 * (seed % 3) as f32));
    let id = world.insert(Body::new(hero.shape(0.0), pose)).unwrap();
    let step = if seed % 4 == 3 { 0.0 } else { 0.3 };
    let slide = Slide3::walking(Vec3::Y)
        .with_step(step)
        .with_ground_snap(step);

    let boxes = level.iter().map(|body| body.shape().bounds(body.pose()));
    let bounds = boxes.reduce(|a, b| a.union(&b)).unwrap();
    let mut random = Random::new(seed);
    let mut seen = Seen::default();
    let mut pace = Vec3::ZERO;
    let mut velocity = Vec3::ZERO;
    let mut is_on_floor = false;
    for frame in 0..frames {
        if random.below(40) == 0 {
            // Keys give headings along the axes, where a level has its exact fits.
            let heading = [
                random.direction(),
                random.direction().round(),
                [0.0; 2].into(),
            ][random.below(5) / 2];
            pace = Vec3::new(heading.x, 0.0, heading.y) * random.between(0.02, 0.15);
        }
        // Who nears the edge of the level mostly turns back.
        let from_middle = (pose.position() - bounds.center()).with_y(0.0);
        if frame % 8 == 0
            && from_middle.abs().cmpgt(0.45 * bounds.size()).any()
            && pace.dot(from_middle) > 0.0
        {
            pace = -pace;
        }
        let jumps = is_on_floor && random.below(100) == 0;
        velocity = pace + Vec3::Y * if jumps { JUMP } else { velocity.y - GRAVITY };
        let slid = world.move_and_slide(id, velocity, slide).unwrap();
        let after = world.pose(id).unwrap();
        if let Err(fault) = referee.judge([pose, after], velocity, &slid) {
            panic!(
                "{hero:?}, seed {seed}, frame {frame}: it {fault}, from {pose:?} by {velocity}: {slid:?}"
            );
        }

        velocity = slid.remaining(velocity);
        is_on_floor = slid.on_floor();
        pose = after;
        seen.distance += slid.motion().length();
        seen.on_floor += usize::from(is_on_floor);
        seen.at_wall += usize::from(slid.on_wall());
        seen.highest_floor = seen
            .highest_floor
            .max(slid.floor().map_or(0.0, |floor| floor.point().y));
        if velocity.y < -200.0 * GRAVITY {
            pose = pose.with_position(start);
            velocity = Vec3::ZERO;
            world.set_pose(id, pose).unwrap();
        }
    }
    seen
}

fn check_all_was_seen(seen: &Seen, frames: usize) {
    println!("{seen:?}");
    assert!(
        seen.on_floor > frames / 3
            && seen.at_wall > frames / 50
            && seen.distance > 0.02 * frames as f32
    );
}

/// `CASES=100` makes it a hundred times as long.
fn roam_generated_levels(hero: Hero, levels: u64, frames: usize) {
    let factor = std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..levels * factor {
        let bodies = level::generated(seed);
        let level = if seed % 2 == 0 {
            vec![level::as_one_mesh(&bodies)]
        } else {
            bodies
        };
        check_all_was_seen(&roam(&level, hero, Vec3::Y * 6.0, frames, seed), frames);
    }
}

#[test]
fn a_capsule_never_sticks_shakes_or_falls_through() {
    roam_generated_levels(Hero::Capsule, 10, 10_000);
}

#[test]
#[ignore = "it needs a mesh file, named by LEVEL"]
fn nor_does_it_on_a_level_from_a_file() {
    const FRAMES: usize = 100_000;
    let level = jostle_io::read_mesh(std::env::var("LEVEL").unwrap()).unwrap();
    let bounds = level.bounds(Vec3::ZERO);
    let start = bounds.center().with_y(bounds.max().y + 1.0);
    for seed in 0..4 {
        check_all_was_seen(
            &roam(
                &[Body::new(level.clone(), Vec3::ZERO)],
                Hero::Capsule,
                start,
                FRAMES,
                seed,
            ),
            FRAMES,
        );
    }
}

#[test]
fn nor_does_a_box() {
    roam_generated_levels(Hero::Box, 4, 5_000);
}

#[test]
fn nor_does_a_prism() {
    roam_generated_levels(Hero::Prism, 4, 5_000);
}
