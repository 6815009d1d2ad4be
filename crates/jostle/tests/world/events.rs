//! Contacts that begin and end as bodies come and go.

use jostle::{EventKind, World};

use crate::{ball, count, insert_all, on_every_strategy, world_of};

#[test]
fn a_body_that_lives_between_two_frames_leaves_no_event() {
    on_every_strategy(|options| {
        let mut world = world_of(options, [ball(1.0, 0.0, 0.0)]);
        world.detect().unwrap();
        let brief = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
        world.remove(brief).unwrap();
        assert_eq!((count(&mut world), world.events()), (0, &[][..]));

        // The same body leaves one if it stays.
        world.insert(ball(1.0, 0.0, 0.0)).unwrap();
        assert_eq!((count(&mut world), world.events().len()), (1, 1));
    });
}

#[test]
fn removing_a_body_ends_its_contact_once_and_with_its_tag() {
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        let ids = insert_all(
            &mut world,
            [7, 9].map(|tag| ball(1.0, 2.0, 0.0).with_tag(tag)),
        );
        let events = |world: &World| {
            world
                .events()
                .iter()
                .map(|e| (e.kind(), e.a(), e.b(), e.tags()))
                .collect::<Vec<_>>()
        };
        assert_eq!(count(&mut world), 1);
        world.remove(ids[1]).unwrap();
        assert_eq!(events(&world), [(EventKind::Began, ids[0], ids[1], [7, 9])]);
        assert_eq!(count(&mut world), 0);
        assert_eq!(events(&world), [(EventKind::Ended, ids[0], ids[1], [7, 9])]);
        assert_eq!(world.contacts_of(ids[0]).count(), 0);
        assert_eq!((count(&mut world), world.events().len()), (0, 0));
    });
}

#[test]
fn an_end_event_names_the_right_pair() {
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        let ids = insert_all(
            &mut world,
            [
                ball(9.0, 0.0, 0.0).with_sensor(true),
                ball(1.0, -5.0, 0.0),
                ball(1.0, 0.0, 0.0),
                ball(1.0, 5.0, 0.0),
            ],
        );
        assert_eq!(count(&mut world), 3);
        world.remove(ids[2]).unwrap();
        assert_eq!(count(&mut world), 2);
        let [event] = world.events() else { panic!() };
        assert_eq!(
            (event.kind(), event.a(), event.b()),
            (EventKind::Ended, ids[0], ids[2])
        );
        assert!(world.contacts().iter().all(|contact| contact.is_sensor()));
    });
}
