use std::process::Command;

use jostle::{Body, Filter, Neighbors, Options, Pose, Shape, SimdLevel, Strategy, Vec2, World};
use jostle_scenes::{Digest, Mix, Recipe, Scene, ShapeScene};

use crate::{insert_all, on_every_strategy, on_threads, world_of};

/// Any change to a result changes this. It must be the same on every machine.
const GOLDEN: u64 = 18_391_269_889_903_034_734;

fn shape_scene(bodies: usize) -> ShapeScene {
    let mut shaped = ShapeScene::new(&Scene::STANDARD[0].bake(Recipe::new(bodies)), Mix::Both, 1);
    let arrow = [[-0.6, -0.5], [0.6, 0.0], [-0.6, 0.5], [-0.2, 0.0]].map(Vec2::from);
    let others = [
        Shape::rectangle(Vec2::ONE),
        Shape::capsule(Vec2::ZERO, Vec2::X, 0.2),
        Shape::polygon(&arrow),
    ];
    for (shape, other) in shaped
        .shapes
        .iter_mut()
        .step_by(40)
        .zip(others.iter().cycle())
    {
        *shape = other.clone().unwrap();
    }
    shaped
}

pub fn mixed_bodies(count: usize) -> Vec<Body> {
    let ShapeScene { shapes, poses } = shape_scene(count);
    shapes
        .into_iter()
        .zip(&poses[0])
        .map(|(shape, &pose)| Body::new(shape, pose))
        .collect()
}

/// A hash of all that a run reports.
fn play(options: Options, bodies: usize, frames: usize) -> u64 {
    let mut world = World::with_options(options);
    let mut digest = Digest::default();
    let shaped = shape_scene(bodies);
    let mut neighbors = Neighbors::within(2.0);
    let ids = insert_all(
        &mut world,
        mixed_bodies(bodies)
            .into_iter()
            .zip(0..)
            .map(|(body, index)| body.with_fast(index % 500 == 0)),
    );
    insert_all(
        &mut world,
        mixed_bodies(200)
            .into_iter()
            .map(|body| body.with_static(true)),
    );
    for frame in 0..frames {
        // In a part of the run, most bodies rest.
        let moving = if frame % 50 < 30 { bodies } else { bodies / 25 };
        let poses: &[Pose] = &shaped.poses[frame % shaped.poses.len()];
        world.set_poses(&ids[..moving], &poses[..moving]).unwrap();
        world.detect().unwrap();
        for contact in world.contacts() {
            let vectors = [contact.normal()]
                .into_iter()
                .chain(contact.points().iter().copied());
            let numbers = vectors
                .flat_map(|vector| vector.to_array())
                .chain([contact.depth()])
                .chain(contact.time_of_impact());
            numbers
                .map(|number| number.to_bits().into())
                .chain([contact.a().to_bits(), contact.b().to_bits()])
                .for_each(|word| digest.add(word));
        }
        world.events().iter().for_each(|event| {
            digest.add(event.a().to_bits() ^ event.b().to_bits() << 1 ^ event.kind() as u64)
        });
    }
    world.relax(2).unwrap();
    world.find_neighbors(Filter::ALL, &mut neighbors).unwrap();
    neighbors
        .iter()
        .flat_map(|(_, list)| list)
        .for_each(|near| digest.add(near.id().to_bits() ^ u64::from(near.distance().to_bits())));
    digest.0
}

#[test]
fn a_golden_hash_pins_100_frames() {
    let assert_golden = |threads: usize, options: Options| {
        assert_eq!(
            on_threads(threads, || play(options.clone(), 10_000, 100)),
            GOLDEN,
            "{threads} threads, {options:?}"
        );
    };
    for (&strategy, threads) in Strategy::ALL
        .iter()
        .flat_map(|strategy| [1, 2, 8].map(|threads| (strategy, threads)))
    {
        assert_golden(threads, strategy.into());
    }
    for simd in SimdLevel::available() {
        assert_golden(2, Options::default().with_simd(simd));
    }
}

#[test]
fn a_parallel_batch_equals_single_moves() {
    assert_eq!(
        on_threads(1, || play(Options::default(), 30_000, 3)),
        on_threads(3, || play(Options::default(), 30_000, 3))
    );
}

#[test]
fn separate_processes_agree() {
    const IS_CHILD: &str = "JOSTLE_PRINT_DIGEST";
    let line = format!("digest {}", play(Options::default(), 2000, 5));
    if std::env::var_os(IS_CHILD).is_some() {
        return println!("{line}");
    }
    for _ in 0..10 {
        let child = Command::new(std::env::current_exe().unwrap())
            .args(["separate_processes_agree", "--nocapture"])
            .env(IS_CHILD, "1")
            .output();
        assert!(
            String::from_utf8(child.unwrap().stdout)
                .unwrap()
                .contains(&line)
        );
    }
}

#[test]
fn the_order_of_insertion_changes_no_contact() {
    let bodies: Vec<_> = (0..)
        .zip(mixed_bodies(2000))
        .map(|(tag, body)| body.with_tag(tag))
        .collect();
    let by_tag = |mut world: World| {
        world.detect().unwrap();
        let tag = |id| world.tag(id).unwrap();
        let upright = world.contacts().iter().map(|&c| {
            if tag(c.a()) < tag(c.b()) {
                c
            } else {
                c.flipped()
            }
        });
        let mut contacts: Vec<_> = upright
            .map(|c| ((tag(c.a()), tag(c.b())), c.depth(), c.normal()))
            .collect();
        assert!(contacts.len() > 100);
        contacts.sort_by_key(|contact| contact.0);
        contacts
    };
    on_every_strategy(|options| {
        assert_eq!(
            by_tag(world_of(options.clone(), bodies.clone())),
            by_tag(world_of(options, bodies.iter().rev().cloned()))
        );
    });
}
