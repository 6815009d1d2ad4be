//! A million bodies to bytes and back, and what a delta costs for each body that has moved.

use jostle::{BodyId, Delta, Feed, Filter, Options, Pose, World};
use jostle_scenes::Mix;

use crate::race::{Tally, race_parts, timed};
use crate::settings::Settings;
use crate::worlds::{VALID, shape_scene, world_of};

pub fn against_a_second(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("A million saved or loaded, against a second", 1.0, 1.0);
    println!(
        "{:<12} {:>10} {:>10} {:>10} {:>10}",
        "bodies", "contacts", "MB", "save, ms", "load, ms"
    );
    for mix in [Mix::Circles, Mix::Both, Mix::Polygons] {
        let shaped = shape_scene("uniform", 1_000_000, mix);
        let (mut world, ids) = world_of(&shaped, Options::default());
        for poses in &shaped.poses[..2] {
            world
                .set_poses(&ids, poses)
                .and(world.detect())
                .expect(VALID);
        }
        let bytes = world.to_bytes();
        assert!(World::from_bytes(&bytes).expect(VALID).contacts() == world.contacts());
        let times = race_parts(
            [&mut || timed(|| world.to_bytes()), &mut || {
                timed(|| World::from_bytes(&bytes))
            }],
            settings.budget(),
        );
        let [save, load] = times.map(|time| 1e3 / tally.add(time.median.recip()));
        println!(
            "{:<12} {:>10} {:>10.1} {save:>10.0} {load:>10.0}",
            mix.name(),
            world.contacts().len(),
            bytes.len() as f64 / 1e6
        );
    }
    print_cost_of_deltas(settings);
    vec![tally]
}

fn print_cost_of_deltas(settings: &Settings) {
    const BODIES: usize = 100_000;
    let shaped = shape_scene("uniform", BODIES, Mix::Both);
    let (mut server, ids): (_, Vec<BodyId>) = world_of(&shaped, Options::default());
    server.keep_history(2);
    let mut frames = shaped.poses.iter().cycle();
    let mut feed = Feed::new(0);
    let mut client = World::new();
    let wire = std::cell::RefCell::new(Vec::new());
    let mut send = || {
        let poses: &[Pose] = frames.next().expect(VALID);
        server
            .set_poses(&ids, poses)
            .and(server.detect())
            .expect(VALID);
        timed(|| {
            wire.replace(
                server
                    .delta(&mut feed, Filter::ALL)
                    .expect(VALID)
                    .to_bytes(),
            )
        })
    };
    let mut receive = || {
        let seconds = timed(|| {
            client
                .follow(&Delta::from_bytes(&wire.borrow()).expect(VALID))
                .expect(VALID)
        });
        client.detect().expect(VALID);
        seconds
    };
    let [sending, receiving] = race_parts([&mut send, &mut receive], settings.budget())
        .map(|time| time.each(BODIES).median);
    let bytes = wire.borrow().len() as f64 / BODIES as f64;
    println!(
        "a delta, for each moved body: {bytes:.1} bytes, {sending:.0} ns to make and {receiving:.0} ns to follow"
    );
}
