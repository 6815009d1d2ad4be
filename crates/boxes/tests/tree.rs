//! The trees against a plain list.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, Vec3};
use jostle_boxes::{Aabb2, Aabb3, BoxTree, Layers, Rod, RodTree, Wanted};
use jostle_runtime::SimdLevel;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn point() -> impl Strategy<Value = Vec2> {
    [0.0_f32..40.0, 0.0_f32..40.0].prop_map(Vec2::from)
}

fn boxed(center: Vec2) -> Aabb2 {
    Aabb2::from_center(center, [1.0; 2])
}

fn layers_of(id: u32) -> Layers {
    Layers {
        on: 1 << (id % 3),
        mask: u64::from(id % 5),
    }
}

fn assert_finds(tree: &BoxTree<2>, items: &BTreeMap<u32, Aabb2>, around: Vec2) {
    tree.validate();
    assert!(
        tree.items()
            .eq(items.iter().map(|(&id, &aabb)| (id, aabb, layers_of(id))))
    );
    let region = Aabb2::from_center(around, [12.0; 2]);
    for wanted in [Wanted::All, Wanted::On(0b10), Wanted::Meeting(layers_of(3))] {
        let expected = || items.keys().filter(|&&id| wanted.admits(&layers_of(id)));
        let mut met = Vec::new();
        let mut reached = Vec::new();
        tree.meeting(&region, wanted, |id| met.push(id));
        tree.nearest(&region, wanted, f32::INFINITY, &mut |id| {
            reached.push(id);
            f32::INFINITY
        });
        met.sort_unstable();
        reached.sort_unstable();
        assert!(
            met.iter()
                .eq(expected().filter(|id| items[id].intersects(&region)))
        );
        assert!(reached.iter().eq(expected()));
    }
}

/// By the nearest of many points along each.
fn sampled_distance(a: [DVec2; 2], b: [DVec2; 2]) -> f64 {
    let along =
        |[from, to]: [DVec2; 2]| (0..=24).map(move |step| from.lerp(to, f64::from(step) / 24.0));
    along(a)
        .flat_map(|point| along(b).map(move |other| point.distance(other)))
        .fold(f64::MAX, f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_refitted_tree_holds_just_its_new_items(
        start in vec(point(), 1..700),
        rounds in vec((vec((0_u32..720, prop::option::of(point())), 0..4), point()), 12),
    ) {
        let mut items: BTreeMap<_, _> = (0..).zip(start.into_iter().map(boxed)).collect();
        let mut tree = BoxTree::default();
        for (round, (edits, around)) in (0..).zip(rounds) {
            tree.refit_or_rebuild(SimdLevel::best(), items.clone(), &layers_of);
            assert_finds(&tree, &items, around);
            // The tree hears only of removals.
            for (id, center) in edits {
                items.remove(&id);
                items.extend(center.map(|center| (id, boxed(center))));
                if center.is_none() {
                    tree.remove(id);
                }
            }
            for (&id, aabb) in &mut items {
                *aabb = boxed(aabb.center() + Vec2::from_angle((id + round) as f32) * 0.3);
            }
        }
    }

    #[test]
    fn an_edited_tree_holds_just_its_items(edits in vec((0_u32..900, 0..8, point()), 1..3000)) {
        let mut items = BTreeMap::<u32, Aabb2>::new();
        let mut tree = BoxTree::default();
        for (step, &(id, kind, point)) in edits.iter().enumerate() {
            match (items.get(&id), kind) {
                (None, _) => {
                    // Some come to lie on one spot.
                    items.insert(id, boxed(if kind == 0 { Vec2::ONE } else { point }));
                    tree.insert(id, &items[&id], layers_of(id));
                }
                (Some(_), 0..2) => {
                    items.remove(&id);
                    tree.remove(id);
                }
                (Some(aabb), _) => {
                    let center = if kind == 2 { point } else { aabb.center() + (point - 20.0) / 20.0 };
                    items.insert(id, boxed(center));
                    tree.relocate(id, &items[&id]);
                }
            }
            if step % 200 == 0 {
                assert_finds(&tree, &items, point);
            }
        }
        while let Some((id, aabb)) = items.pop_first() {
            tree.remove(id);
            if items.len().is_multiple_of(100) {
                assert_finds(&tree, &items, aabb.center());
            }
        }
    }

    #[test]
    fn a_packed_tree_holds_just_its_items(
        count in prop::sample::select(vec![0, 1, 16, 17, 256, 257, 700, 4097]),
        spread in prop::sample::select(vec![Vec3::ZERO, Vec3::X, Vec3::ONE, Vec3::splat(1e36)]),
        spots in vec((point(), point()), 5..300),
    ) {
        // Many lie on one spot.
        let boxes = spots.iter().map(|(at, more)| Aabb3::from_center(at.extend(more.x) * spread, Vec3::splat(more.y / 4.0)));
        let items: Vec<_> = (0..count).map(|number| 3 * number).zip(boxes.clone().cycle()).collect();
        let tree = BoxTree::packed(items.iter().copied());
        tree.validate();
        for region in boxes.take(5) {
            let mut met = Vec::new();
            tree.meeting(&region, Wanted::All, |id| met.push(id));
            met.sort_unstable();
            let expected = items.iter().filter(|(_, aabb)| aabb.intersects(&region));
            prop_assert!(met.iter().eq(expected.map(|(id, _)| id)));
        }
    }

    #[test]
    fn a_tree_of_rods_finds_those_that_meet(ends in vec((point(), point(), 0.0..1.0, 0..3_usize), 1..40)) {
        // Some have no length, and some are parallel.
        let segment = |&(from, to, _, kind): &(Vec2, Vec2, f64, usize)| [from, [from, to, from + 9.0][kind]].map(|end| end.as_dvec2());
        let rod = |index: usize| Rod::new(segment(&ends[index]).map(Into::into), ends[index].2);
        let mut tree = RodTree::default();
        tree.rebuild((0..ends.len()).map(|index| (index as u32, rod(index), Layers::ALL)));
        for (index, own) in ends.iter().enumerate() {
            let mut met = Vec::new();
            tree.meeting(&rod(index), Wanted::All, &mut |other| met.push(other as usize));
            for (other_index, other) in ends.iter().enumerate() {
                let gap = sampled_distance(segment(own), segment(other)) - own.2 - other.2;
                // The samples lie up to 2.4 apart.
                let is_right = if met.contains(&other_index) { gap < 2.5 } else { gap > 0.0 };
                prop_assert!(is_right, "a gap of {}", gap);
            }
        }
    }
}
