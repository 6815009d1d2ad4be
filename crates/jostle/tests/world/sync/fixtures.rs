//! The files in `tests/saves/1` are of format version 1, and every later release must open them. Never write them anew:
//! a new version gets a folder of its own.

use std::fs;
use std::path::PathBuf;

use jostle::*;

use crate::plays::game::assert_same;
use crate::plays::kinds::{Kind, Shapes, on_every_kind};

/// The ids of the first bodies of the scene.
const LIFT: BodyId = BodyId::from_bits(1 << 32);
const HERO: BodyId = BodyId::from_bits(1 << 32 | 1);
const BULLET: BodyId = BodyId::from_bits(1 << 32 | 2);

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/saves/1", name]
        .iter()
        .collect()
}

fn at<S: Geometry, P: Kind<S>>(x: f64, y: f64, angle: f32) -> P {
    let far = if P::NAME.starts_with("wide") {
        5e9
    } else {
        0.0
    };
    P::pose(DVec3::new(far + x, far + y, 0.0), angle)
}

/// What the fixtures hold: some of all that a save can, stopped amid the edits of a frame.
pub fn scene<S: Shapes<D>, const D: usize, P: Kind<S>>() -> WorldOf<S, D, P> {
    let shapes = S::every_kind();
    let mut world = WorldOf::with_options(Options::default().with_pair_limit(9000));
    world.keep_history(3);
    world.set_manifold_margin(Some(0.05)).unwrap();
    world
        .set_period(std::array::from_fn(|axis| {
            (axis == 1).then(|| P::length(64.0))
        }))
        .unwrap();
    let lift = P::body(S::block(Vec3::new(8.0, 1.0, 8.0)), at(0.0, -8.0, 0.0)).with_static(true);
    let hero = P::body(shapes[0].clone(), at(0.0, -6.0, 0.0)).with_mass(f32::INFINITY);
    let bullet = P::body(shapes[4].clone(), at(0.0, 9.0, 0.0)).with_swept_turns(true);
    world.insert_many([lift, hero, bullet]).unwrap();
    for (index, shape) in (0_u8..).zip(&shapes) {
        let body = P::body(
            shape.clone(),
            at(0.9 * f64::from(index), 0.0, 0.25 * f32::from(index % 3)),
        )
        .with_tag(1 << (4 * index))
        .with_sensor(index == 3)
        .with_active(index != 5)
        .with_layers(1 + u64::from(index % 2))
        .with_layer_mask(if index == 7 { 1 } else { u64::MAX })
        .with_one_way(S::way(Vec3::Y * f32::from(index == 6)));
        world.insert(body).unwrap();
    }

    // It follows another world too.
    let mut leader = WorldOf::<S, D, P>::new();
    leader.set_period(world.period()).unwrap();
    leader
        .insert(P::body(shapes[8].clone(), at(3.0, 1.0, 0.0)))
        .unwrap();
    world
        .follow(&leader.delta(&mut Feed::new(77), Filter::ALL).unwrap())
        .unwrap();

    for frame in 0..3 {
        edit(&mut world, frame);
        world.detect().unwrap();
    }
    edit(&mut world, 3);
    world
}

fn edit<S: Shapes<D>, const D: usize, P: Kind<S>>(world: &mut WorldOf<S, D, P>, frame: u8) {
    let time = f64::from(frame);
    world
        .set_pose(LIFT, at::<S, P>(0.25 * time, -8.0, 0.0))
        .unwrap();
    world
        .move_and_slide(HERO, S::way(Vec3::NEG_Y), S::walking().with_carry(true))
        .unwrap();
    world
        .set_pose(
            BULLET,
            at::<S, P>(
                1.0,
                [-2.5, 4.0][usize::from(frame % 2)],
                0.5 * f32::from(frame),
            ),
        )
        .unwrap();
    let ids = Vec::from_iter(world.bodies().map(|(id, _)| id));
    ids.iter()
        .for_each(|&id| S::dig(world, id, [frame.into(), 1]));
    world
        .teleport(ids[11], at::<S, P>(4.0 * time, 0.5, 0.0))
        .unwrap();
    world
        .update(ids[10], |body| body.with_tag(frame.into()))
        .unwrap();
    let removed = world.remove(ids[3 + usize::from(frame % 2)]).unwrap();
    if frame % 5 != 2 {
        world.insert(removed).unwrap();
    }
    if frame == 6 {
        let twin = P::body(world.shape(ids[13]).unwrap().clone(), at(30.0, 0.0, 0.0));
        world.insert(twin).unwrap();
    }
}

/// The frames after which the scene's deltas are made. The first is a full state, and the last spans two frames.
const SENT: [u8; 3] = [4, 5, 7];

fn play_to<S: Shapes<D>, const D: usize, P: Kind<S>>(world: &mut WorldOf<S, D, P>, last: u8) {
    for frame in world.frame() as u8 + 1..=last {
        edit(world, frame);
        world.detect().unwrap();
    }
}

pub fn deltas_of<S: Shapes<D>, const D: usize, P: Kind<S>>(
    mut world: WorldOf<S, D, P>,
) -> Vec<Vec<u8>> {
    let mut feed = Feed::new(5);
    let delta = |frame: u8| {
        play_to(&mut world, frame);
        world.delta(&mut feed, Filter::ALL).unwrap().to_bytes()
    };
    SENT.map(delta).into()
}

#[test]
fn the_saves_of_version_1_open_and_play_on() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>() {
        let file = fs::File::open(path(&format!("{}.save", P::NAME))).unwrap();
        let mut loaded = WorldOf::<S, D, P>::from_reader(file).unwrap();
        let mut built = scene::<S, D, P>();
        let kinds = Vec::from_iter(loaded.events().iter().map(Event::kind));
        assert!(
            kinds.contains(&EventKind::Began) && kinds.contains(&EventKind::Ended),
            "{kinds:?}"
        );
        assert!(loaded.first_hit(BULLET).is_some() && !loaded.manifolds().is_empty());
        assert_eq!((loaded.frame(), loaded.leader_frame()), (3, Some(0)));
        assert!(loaded.local_id(LIFT).is_some() && loaded.local_id(LIFT) == built.local_id(LIFT));
        for frame in 4..9 {
            assert_same(&loaded, &built);
            for world in [&mut loaded, &mut built] {
                world.detect().unwrap();
                edit(world, frame);
            }
        }
        let [hero, lift] = [HERO, LIFT].map(|id| loaded.pose(id).unwrap().coordinates());
        assert!(
            (hero - lift).abs_diff_eq(DVec3::Y * 1.5, 1e-4),
            "the hero has left the lift"
        );
    }
    on_every_kind!(play());
}

/// Crowds so far apart that the world's chart has gaps.
fn clusters() -> WideWorld {
    let mut world = WideWorld::new();
    let position = |index: u8| {
        DVec2::new(0.9 * f64::from(index / 3 % 8), 0.8 * f64::from(index / 24))
            + 7e11 * f64::from(index % 3)
    };
    world
        .insert_many(
            (0..192).map(|index| Body::wide(Shape::circle(0.42).unwrap(), position(index))),
        )
        .unwrap();
    world
}

#[test]
fn a_save_of_version_1_with_far_clusters_plays_on() {
    let mut worlds = [
        WideWorld::from_bytes(&fs::read(path("clusters.save")).unwrap()).unwrap(),
        clusters(),
    ];
    for world in &mut worlds {
        world.relax(3).and(world.detect()).unwrap();
    }
    assert!(worlds[0].contacts().len() > 100);
    assert_same(&worlds[0], &worlds[1]);
}

#[test]
fn the_deltas_of_version_1_can_be_followed() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>() {
        let mut server = scene::<S, D, P>();
        let mut client = WorldOf::<S, D, P>::new();
        for frame in SENT {
            play_to(&mut server, frame);
            let bytes = fs::read(path(&format!("{}-{frame}.delta", P::NAME))).unwrap();
            client.follow(&Delta::from_bytes(&bytes).unwrap()).unwrap();
            client.detect().unwrap();
            assert_eq!(
                (client.len(), client.contacts().len()),
                (server.len(), server.contacts().len())
            );
            assert!(
                server
                    .bodies()
                    .all(|(id, body)| client.body(client.local_id(id).unwrap()) == Some(body))
            );
        }
    }
    on_every_kind!(play());
}

#[test]
#[ignore = "it writes the files of a new version"]
fn write_the_files_that_are_missing() {
    fn write(name: &str, bytes: &[u8]) {
        if !path(name).exists() {
            fs::write(path(name), bytes).unwrap();
        }
    }
    fn write_kind<S: Shapes<D>, const D: usize, P: Kind<S>>() {
        write(&format!("{}.save", P::NAME), &scene::<S, D, P>().to_bytes());
        for (frame, bytes) in SENT.iter().zip(deltas_of(scene::<S, D, P>())) {
            write(&format!("{}-{frame}.delta", P::NAME), &bytes);
        }
    }
    on_every_kind!(write_kind());
    write("clusters.save", &clusters().to_bytes());
    assert_eq!(
        WideWorld::from_bytes(&fs::read(path("clusters.save")).unwrap())
            .unwrap()
            .len(),
        192
    );
}
