//! Random games with every kind of world and shape, which go on from their own saves and from stored ones.

use jostle::{
    Delta, Feed, Filter, Pose, Pose3, Shape, Shape3, SimdLevel, WidePose, WidePose3, WorldOf,
};
use jostle_scenes::Digest;

use super::game::{Game, everything};
use super::kinds::{Kind, Shapes};
use super::{note, options};

pub fn play(simd: SimdLevel) -> u64 {
    let digest = &mut Digest::default();
    // These were saved on x86-64.
    play_kind::<Shape, 2, Pose>(simd, include_bytes!("../../saves/1/world.save"), digest);
    play_kind::<Shape, 2, WidePose>(
        simd,
        include_bytes!("../../saves/1/wide-world.save"),
        digest,
    );
    play_kind::<Shape3, 3, Pose3>(simd, include_bytes!("../../saves/1/world3.save"), digest);
    play_kind::<Shape3, 3, WidePose3>(
        simd,
        include_bytes!("../../saves/1/wide-world3.save"),
        digest,
    );
    digest.0
}

fn play_kind<S: Shapes<D>, const D: usize, P: Kind<S>>(
    simd: SimdLevel,
    stored: &[u8],
    digest: &mut Digest,
) {
    for seed in 0..5 {
        let (mut game, mut world) = Game::start_with(options(simd), seed, 40);
        if seed == 4 {
            world = WorldOf::<S, D, P>::from_bytes(stored).unwrap();
        }
        let mut follower = WorldOf::<S, D, P>::new();
        let mut feed = Feed::new(seed);
        for frame in 0..10 {
            game.rule(&mut world);
            note(digest, game.edit(&mut world));
            world.detect().unwrap();
            note(digest, everything(&world));
            if let Ok(delta) = world.delta(&mut feed, Filter::ALL) {
                let bytes = delta.to_bytes();
                note(digest, follower.follow(&Delta::from_bytes(&bytes).unwrap()));
                note(digest, bytes);
            }
            if frame == 5 {
                let bytes = world.to_bytes();
                world = WorldOf::from_bytes(&bytes).unwrap();
                note(digest, bytes);
            }
        }
        note(digest, follower.to_bytes());
    }
}
