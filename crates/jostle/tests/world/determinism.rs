use std::process::Command;

use jostle::{Options, SimdLevel, Strategy, World};

use crate::plays::GOLDEN;
use crate::plays::frames::{mixed_bodies, play};
use crate::{on_every_strategy, on_threads, world_of};

#[test]
fn golden_hashes_hold_on_every_level_of_vector_instructions() {
    for (name, play, golden) in GOLDEN {
        for (simd, threads) in SimdLevel::available().into_iter().zip([2, 1, 3, 2, 1]) {
            let hash = on_threads(threads, || play(simd));
            assert_eq!(hash, *golden, "{name}, {simd}, {threads} threads");
        }
    }
}

#[test]
fn frames_are_the_same_on_every_strategy_and_thread_count() {
    let (_, _, golden) = GOLDEN[0];
    for &strategy in Strategy::ALL {
        for threads in [1, 2, 8] {
            let hash = on_threads(threads, || play(strategy.into(), 10_000, 100));
            assert_eq!(hash, golden, "{strategy}, {threads} threads");
        }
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
