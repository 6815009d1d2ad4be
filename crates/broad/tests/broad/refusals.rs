use jostle_boxes::Aabb2;
use jostle_broad::{BroadError, BroadPhase, Options, Strategy};

use crate::on_threads;

fn unit() -> Aabb2 {
    Aabb2::new([0.0; 2], [1.0; 2])
}

#[test]
fn a_bad_box_is_named_and_the_last_pairs_stay() {
    for &strategy in Strategy::ALL {
        let mut broad = BroadPhase::new(strategy);
        broad.update(&[unit(); 2]).unwrap();
        let mut boxes = vec![unit(); 50];
        for bad in [f32::NAN, f32::INFINITY] {
            boxes[37] = Aabb2::new([0.0; 2], [1.0, bad]);
            assert!(matches!(
                broad.update(&boxes),
                Err(BroadError::NonFiniteBox { index: 37, .. })
            ));
        }
        boxes[3] = Aabb2::from_center([1e9; 2], [-1.0, 1.0]);
        assert!(matches!(
            broad.update(&boxes),
            Err(BroadError::NegativeSize { index: 3, .. })
        ));
        assert_eq!(broad.pairs(), [[0, 1]]);
    }
}

#[test]
fn the_pair_limit_is_exact_and_stops_a_heap_early() {
    for (&strategy, threads) in Strategy::ALL
        .iter()
        .flat_map(|strategy| [(strategy, 1), (strategy, 3)])
    {
        on_threads(threads, || {
            let mut broad = BroadPhase::with_options(Options::new(strategy).with_pair_limit(4950));
            broad.update(&[unit(); 100]).unwrap();
            for count in [101, 200_000] {
                let result = broad.update(&vec![unit(); count]);
                assert!(
                    matches!(result, Err(BroadError::TooManyPairs { limit: 4950, .. })),
                    "{strategy}"
                );
                assert_eq!(broad.pairs().len(), 4950);
            }
        });
    }
}

#[test]
fn invalid_options_are_named() {
    let refusal = |options: Options| {
        BroadPhase::with_options(options)
            .update(&[unit()])
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(Options::default().with_cell_size(f32::NAN)).contains("cell size"));
    assert!(refusal(Options::default().with_leaf_capacity(0)).contains("leaf capacity"));
    assert!(refusal(Options::default().with_bounds(Aabb2::default())).contains("bounds"));
}
