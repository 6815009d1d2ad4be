//! Reads any bytes as a save and as a delta, and plays on with what opens. The fixtures are its seeds.

#![no_main]

use jostle::{
    Delta, Dimension, Feed, Filter, LoadOptions, Placement, Pose, Pose3, Shape, Shape3, Slide,
    Vec2, Vec3, WidePose, WidePose3, WorldOf,
};

/// The name, the version and the kind of world, and then the length and the checksum that fit the rest. Without
/// those, hardly any input would get past the envelope.
fn resealed(bytes: &[u8], name: usize) -> Option<Vec<u8>> {
    let (head, rest) = bytes.split_at_checked(name + 2)?;
    let (_, rest) = postcard::take_from_bytes::<u64>(rest).ok()?;
    let contents = &rest[..rest.len().checked_sub(4)?];
    let mut sealed = postcard::to_extend(&contents.len(), head.to_vec()).ok()?;
    sealed.extend(contents);
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
    Some(sealed)
}

fn read<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bytes: &[u8],
    full_state: &[u8],
    fall: (S::Vector, Slide<'_, S::Vector>),
) {
    _ = WorldOf::<S, D, P>::from_reader(bytes);
    _ = Delta::<S, P>::from_bytes(bytes);

    let anyhow = LoadOptions::new().with_missing_callbacks_allowed(true);
    if let Some(Ok(world)) =
        resealed(bytes, 12).map(|bytes| WorldOf::<S, D, P>::from_bytes_with(&bytes, anyhow))
    {
        play(world, fall);
    }
    if let Some(Ok(delta)) = resealed(bytes, 4).map(|bytes| Delta::from_bytes(&bytes)) {
        let mut world = WorldOf::<S, D, P>::new();
        world.keep_history(3);
        if !delta.is_full() {
            world
                .follow(&Delta::from_bytes(full_state).unwrap())
                .unwrap();
            world.detect().unwrap();
        }
        let before = world.to_bytes();
        match world.follow(&delta) {
            Ok(_) => play(world, fall),
            Err(_) => assert!(
                world.to_bytes() == before,
                "a refused delta has left a trace"
            ),
        }
    }
}

fn play<S: Dimension<D>, const D: usize, P: Placement<S>>(
    mut world: WorldOf<S, D, P>,
    (motion, slide): (S::Vector, Slide<'_, S::Vector>),
) {
    let bytes = world.to_bytes();
    assert!(WorldOf::<S, D, P>::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    _ = (world.events(), world.previous_indices());
    _ = world.changes_since(world.frame().saturating_sub(1));
    _ = world
        .at(world.frame() as f64 - 1.5)
        .map(|past| past.bodies().count());

    let mut follower = WorldOf::<S, D, P>::new();
    follower
        .follow(&world.delta(&mut Feed::new(0), Filter::ALL).unwrap())
        .unwrap();
    assert_eq!(follower.len(), world.len());

    let bodies: Vec<_> = world.bodies().take(2).collect();
    if let [(first, body), (second, _)] = &bodies[..] {
        _ = world.move_and_slide(*second, motion, slide);
        world.remove(*first).unwrap();
        world.insert(body.clone()).unwrap();
    }
    _ = world.detect();
    _ = (world.events(), world.previous_indices());
    WorldOf::<S, D, P>::from_bytes(&world.to_bytes()).unwrap();
}

macro_rules! full_state {
    ($kind:literal) => {
        include_bytes!(concat!(
            "../crates/jostle/tests/saves/1/",
            $kind,
            "-4.delta"
        ))
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let in_the_plane = (Vec2::NEG_Y, Slide::side_view(Vec2::Y).with_carry(true));
    let in_space = (Vec3::NEG_Y, Slide::walking(Vec3::Y).with_carry(true));
    read::<Shape, 2, Pose>(bytes, full_state!("world"), in_the_plane);
    read::<Shape, 2, WidePose>(bytes, full_state!("wide-world"), in_the_plane);
    read::<Shape3, 3, Pose3>(bytes, full_state!("world3"), in_space);
    read::<Shape3, 3, WidePose3>(bytes, full_state!("wide-world3"), in_space);
});
