//! The tree of boxes against a plain list.

use std::collections::BTreeMap;

use glam::Vec2;
use jostle_boxes::{Aabb2, BoxTree};
use jostle_runtime::SimdLevel;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn point() -> impl Strategy<Value = Vec2> {
    [0.0_f32..40.0, 0.0_f32..40.0].prop_map(Vec2::from)
}

fn assert_finds(tree: &BoxTree<2>, items: &BTreeMap<u32, Aabb2>, around: Vec2) {
    tree.validate();
    assert!(tree.items().eq(items.clone()));
    let region = Aabb2::from_center(around, [12.0; 2]);
    let mut met = Vec::new();
    let mut reached = Vec::new();
    tree.meeting(&region, |id| met.push(id));
    tree.nearest(&region, f32::INFINITY, &mut |id| {
        reached.push(id);
        f32::INFINITY
    });
    met.sort_unstable();
    reached.sort_unstable();
    assert!(
        met.iter()
            .eq(items.keys().filter(|id| items[id].intersects(&region)))
    );
    assert!(reached.iter().eq(items.keys()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_refitted_tree_holds_just_its_new_items(
        start in vec(point(), 1..700),
        rounds in vec((vec((0_u32..720, prop::option::of(point())), 0..4), point()), 12),
    ) {
        let boxed = |center: Vec2| Aabb2::from_center(center, [1.0; 2]);
        let mut items: BTreeMap<_, _> = (0..).zip(start.into_iter().map(boxed)).collect();
        let mut tree = BoxTree::default();
        for (round, (edits, around)) in (0..).zip(rounds) {
            tree.refit_or_rebuild(SimdLevel::best(), items.clone());
            assert_finds(&tree, &items, around);
            // The tree hears of the edits in every other round, and of the drift in none.
            for (id, center) in edits {
                items.remove(&id);
                items.extend(center.map(|center| (id, boxed(center))));
                if round % 2 == 0 {
                    match center {
                        Some(center) => tree.set(id, &boxed(center)),
                        None => tree.remove(id),
                    }
                    assert_finds(&tree, &items, around);
                }
            }
            for (&id, aabb) in &mut items {
                *aabb = boxed(aabb.center() + Vec2::from_angle((id + round) as f32) * 0.3);
            }
        }
    }
}
