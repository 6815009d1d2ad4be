use std::io::{self, Read};

use jostle::*;
use jostle_scenes::Random;

use crate::plays::game::{Game, assert_same};
use crate::plays::kinds::{Kind, Shapes, on_every_kind};
use crate::{ball, scattered, world_of};

fn reloaded<S: Dimension<D>, const D: usize, P: Placement<S>>(
    world: &WorldOf<S, D, P>,
) -> WorldOf<S, D, P> {
    let bytes = world.to_bytes();
    let loaded = WorldOf::from_bytes(&bytes).unwrap();
    assert!(loaded.to_bytes() == bytes, "it saves otherwise");
    loaded
}

#[test]
fn a_world_that_is_loaded_again_and_again_plays_as_one_that_never_is() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>(seed: u64) {
        let (mut game, mut original) = Game::<S>::start::<D, P>(seed, 50);
        original.keep_history(4);
        let mut twin = game.clone();
        let mut loaded = reloaded(&original);
        for step in 0..24 {
            game.rule(&mut original);
            twin.rule(&mut loaded);
            assert_eq!(game.edit(&mut original), twin.edit(&mut loaded));
            if step % 3 == 0 {
                loaded = reloaded(&loaded);
                assert_same(&original, &loaded);
            }
            original.detect().and(loaded.detect()).unwrap();
            if step % 4 == 0 {
                loaded = reloaded(&loaded);
            }
            assert_same(&original, &loaded);
        }
    }
    for seed in 0..4 {
        on_every_kind!(play(seed));
    }
}

/// `relax` depends on the order of the movers, on the last contacts and on a wide world's chart.
#[test]
fn a_large_crowd_in_far_clusters_relaxes_to_the_same_bits() {
    for period in [None, Some(1e13)] {
        let mut random = Random::new(1);
        let mut world = WideWorld::new();
        world.set_period([period; 2]).unwrap();
        let mut ids = Vec::new();
        for (index, body) in scattered(6000, 45.0, &mut random).into_iter().enumerate() {
            let position = body.pose().position().as_dvec2() + 7e11 * (index % 4) as f64;
            let shape = Shape::circle(random.between(0.2, 0.5)).unwrap();
            ids.push(world.insert(Body::wide(shape, position)).unwrap());
        }
        random.shuffle(&mut ids);
        world.remove_many(&ids[..500]).unwrap();
        for frame in 0..8 {
            world.detect().unwrap();
            let mut loaded = reloaded(&world);
            for world in [&mut world, &mut loaded] {
                let position = world.pose(ids[500 + frame]).unwrap().position();
                world
                    .set_position(ids[500 + frame], position + 0.4)
                    .unwrap();
                world.relax([4, 60][frame % 2]).unwrap();
            }
            assert!(loaded.bodies().eq(world.bodies()), "frame {frame}");
        }
    }
}

#[test]
fn a_character_stays_on_its_lift_across_a_load() {
    let mut world = World::new();
    let lift = world
        .insert(Body::new(
            Shape::rectangle(Vec2::new(8.0, 1.0)).unwrap(),
            Vec2::ZERO,
        ))
        .unwrap();
    let hero = world.insert(ball(0.5, 0.0, 1.5)).unwrap();
    let slide = Slide::side_view(Vec2::Y).with_carry(true);
    world.move_and_slide(hero, Vec2::NEG_Y, slide).unwrap();

    let mut loaded = reloaded(&world);
    loaded.set_position(lift, Vec2::X).unwrap();
    loaded.move_and_slide(hero, Vec2::ZERO, slide).unwrap();
    assert_eq!(loaded.pose(hero).unwrap().position(), Vec2::ONE);
}

#[test]
fn a_flat_hull_is_the_same_whatever_points_lay_within_it() {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let point = |_| {
            let [x, y] = random.point(-3.0, 3.0).round().to_array();
            Vec3::new(0.1 * x, 0.7 * y, 0.7 * y)
        };
        let hull = Shape3::convex_hull(&Vec::from_iter((0..12).map(point))).unwrap();
        let mut world = World3::new();
        let id = world.insert(Body::new(hull.clone(), Vec3::ZERO)).unwrap();
        assert_eq!(reloaded(&world).shape(id), Some(&hull));
    }
}

#[test]
fn a_new_wide_world_of_the_tiniest_bodies_has_the_contacts_of_its_copy() {
    let mut random = Random::new(1);
    let mut world = WideWorld::new();
    for _ in 0..12 {
        let position = random.point(0.0, 3.0).as_dvec2() * 1e-45;
        world
            .insert(Body::wide(Shape::circle(1e-45).unwrap(), position))
            .unwrap();
    }
    let mut loaded = reloaded(&world);
    world.detect().and(loaded.detect()).unwrap();
    assert!(!world.contacts().is_empty() && world.contacts() == loaded.contacts());
}

#[test]
fn the_options_are_saved() {
    let bodies = scattered(300, 20.0, &mut Random::new(1));
    let bounds = Aabb2::new([0.0; 2], [64.0; 2]);
    let tuned = [
        Options::new(Strategy::Grid)
            .with_cell_size(4.0)
            .with_bounds(bounds),
        Options::new(Strategy::Quadtree)
            .with_leaf_capacity(3)
            .with_max_depth(3),
        Options::default().with_pair_limit(5),
        Options::new(Strategy::Grid).with_cell_size(-1.0),
    ];
    for options in tuned {
        let mut world = world_of(options, bodies.clone());
        let mut loaded = reloaded(&world);
        assert_eq!(loaded.regions(), world.regions());
        assert_eq!(loaded.detect(), world.detect());
    }
}

#[derive(Clone)]
struct FindsNothing;

impl PairFinder<2> for FindsNothing {
    fn prepare(&mut self, _: &[Aabb2]) -> usize {
        0
    }

    fn run(&self, _: usize, _: &[Aabb2], _: &mut PairSink<'_, 2>) {}
}

#[test]
fn a_world_is_not_loaded_without_its_code_unless_that_is_allowed() {
    let mut filtered = World::new();
    filtered.set_pair_filter(|_, _| false);
    let cases = [
        (
            filtered,
            Error::NeedsPairFilter,
            LoadOptions::new().with_pair_filter(|_, _| false),
        ),
        (
            World::with_finder(FindsNothing, Options::default()),
            Error::NeedsFinder,
            LoadOptions::new().with_finder(FindsNothing),
        ),
    ];
    for (mut world, error, given) in cases {
        world.insert_many(vec![ball(1.0, 0.0, 0.0); 2]).unwrap();
        let bytes = world.to_bytes();
        assert_eq!(World::from_bytes(&bytes).err(), Some(error));

        let mut whole = World::from_bytes_with(&bytes, given).unwrap();
        assert_eq!(whole.to_bytes(), bytes);
        assert_eq!(crate::count(&mut whole), 0);
        let mut without = World::from_bytes_with(
            &bytes,
            LoadOptions::new().with_missing_callbacks_allowed(true),
        )
        .unwrap();
        assert_eq!(crate::count(&mut without), 1);
    }
}

#[test]
fn a_circle_takes_at_most_64_bytes_and_a_shared_shape_is_stored_once() {
    let mut random = Random::new(1);
    let mut world = World::new();
    let circle = |(body, tag): (Body, u64)| {
        let shape = Shape::circle(random.between(0.3, 0.5)).unwrap();
        body.with_shape(shape)
            .with_tag(u64::MAX - tag)
            .with_layers(2)
            .with_layer_mask(3)
            .with_mass(2.0)
    };
    let bodies = scattered(1000, 100.0, &mut Random::new(2))
        .into_iter()
        .zip(0..)
        .map(circle);
    for id in world.insert_many(bodies).unwrap() {
        world
            .set_pose(id, Pose::new(random.point(0.0, 100.0), 1.0))
            .unwrap();
    }
    world.detect().unwrap();
    let circles = world.to_bytes().len();
    assert!(circles <= 64 * 1000, "{circles}");

    let map = Shape::mask(Mask::from_fn(512, 512, |x, y| x < y).unwrap()).unwrap();
    let ids = world
        .insert_many(vec![Body::new(map, Vec2::ZERO); 100])
        .unwrap();
    assert!(world.to_bytes().len() < circles + 512 * 512 / 8 + 64 * 100);
    let loaded = reloaded(&world);
    let mask_of = |id: BodyId| match loaded.shape(id).unwrap().kind() {
        ShapeKind::Tiles { mask, .. } => std::ptr::from_ref(mask),
        _ => unreachable!(),
    };
    assert_eq!(mask_of(ids[0]), mask_of(ids[99]));
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk is gone"))
    }
}

#[test]
fn a_reader_gives_one_world_at_a_time() {
    let mut file = Vec::new();
    for count in [3, 200] {
        world_of(Options::default(), vec![ball(1.0, 0.0, 0.0); count])
            .to_writer(&mut file)
            .unwrap();
    }
    file.extend(b"rest");
    let mut reader = &file[..];
    assert_eq!(
        [(); 2].map(|()| World::from_reader(&mut reader).unwrap().len()),
        [3, 200]
    );
    assert_eq!(reader, b"rest");

    let refusal = |reader: &mut dyn Read| World::from_reader(reader).unwrap_err();
    assert!(matches!(
        refusal(&mut &file[..40]),
        LoadError::Refused(Error::Format(FormatError::CutShort { len: 40, .. }))
    ));
    assert!(matches!(
        refusal(&mut io::repeat(b'x')),
        LoadError::Refused(Error::Format(FormatError::Foreign { .. }))
    ));
    assert_eq!(
        refusal(&mut file[..40].chain(Broken)).to_string(),
        "the disk is gone"
    );
    assert!(World::new().to_writer(&mut [0; 9][..]).is_err());
}
