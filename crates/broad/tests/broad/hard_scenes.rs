//! Scenes of 100,000 boxes on which a strategy that lost its footing would take hours.

use jostle_boxes::Aabb2;
use jostle_broad::{BroadPhase, Strategy};
use jostle_scenes::{Random, Recipe, Scene};

use crate::sorted_pairs;

/// Unit boxes two apart, which meet nothing.
fn lattice() -> Vec<Aabb2> {
    let corner = |index: usize| [(index % 316) as f32 * 2.0, (index / 316) as f32 * 2.0];
    (0..100_000)
        .map(|index| Aabb2::from_corner(corner(index), [1.0; 2]))
        .collect()
}

/// The pairs on which all strategies but brute force agree.
fn agreed_pairs(boxes: &[Aabb2]) -> Vec<[u32; 2]> {
    let expected = sorted_pairs(&mut BroadPhase::new(Strategy::RTree), boxes);
    for strategy in [
        Strategy::Auto,
        Strategy::Grid,
        Strategy::Quadtree,
        Strategy::Sweep,
    ] {
        assert!(
            sorted_pairs(&mut BroadPhase::new(strategy), boxes) == expected,
            "{strategy}"
        );
    }
    expected
}

#[test]
fn a_heap_of_coincident_boxes() {
    let mut boxes = lattice();
    boxes[..1500].fill(Aabb2::new([-9.0; 2], [-8.0; 2]));
    assert_eq!(agreed_pairs(&boxes).len(), 1500 * 1499 / 2);
}

#[test]
fn one_giant() {
    let mut boxes = lattice();
    boxes[777] = Aabb2::new([f32::MIN; 2], [f32::MAX; 2]);
    assert_eq!(agreed_pairs(&boxes).len(), 99_999);
}

#[test]
fn stragglers_at_the_limits_of_f32() {
    let mut boxes = lattice();
    for (index, aabb) in boxes.iter_mut().step_by(5000).enumerate() {
        let corner = [[3e38, 3e38], [-3e38, 3e38], [0.0, -3e38], [f32::MAX, 0.0]][index % 4];
        *aabb = Aabb2::new(corner, corner);
    }
    assert_eq!(agreed_pairs(&boxes).len(), 4 * 10);
}

#[test]
fn far_islands_with_boxes_that_lie_between_them_and_bridge_them() {
    for (count, across, apart) in [
        (900, 2, 1e5),
        (4000, 3, 3e4),
        (30_000, 2, 1e6),
        (30_000, 8, 2e4),
        (4000, 2, 1e38),
    ] {
        let mut random = Random::new(count as u64);
        let size = f32::max(1.0, 1e-5 * apart);
        let side = (2.0 * count as f32).sqrt() / across as f32 * size;
        let mut broad = BroadPhase::new(Strategy::Sweep);
        // The second frame has drifted into the gaps of the first one's plan.
        for drift in [0.0, 0.4 * side] {
            let boxes = Vec::from_iter((0..count).map(|index| {
                let mut corner = [(); 2].map(|()| {
                    random.below(across) as f32 * apart + drift + random.between(0.0, side)
                });
                let mut sides = [size; 2];
                match index % 400 {
                    0 | 1 => sides[index % 2] = apart,
                    2 | 3 => corner[index % 2] = random.between(0.0, apart),
                    _ => {}
                }
                Aabb2::from_corner(corner, sides)
            }));
            let expected = agreed_pairs(&boxes);
            assert!(expected.len() > count / 2 && sorted_pairs(&mut broad, &boxes) == expected);
            assert!(broad.regions(&boxes).iter().all(Aabb2::is_valid));
        }
    }
}

#[test]
fn mixed_sizes() {
    let boxes = Scene::named("mixed").unwrap().bake(Recipe {
        frames: 1,
        ..Recipe::new(100_000)
    });
    assert!(agreed_pairs(&boxes[0]).len() > 50_000);
}

#[test]
fn a_chain_without_thickness_along_each_axis() {
    let links: Vec<_> = (0..99_999).map(|index| [index, index + 1]).collect();
    for [x, y] in [[1.0, 0.0], [0.0, 1.0]] {
        let chain: Vec<_> = (0..100_000)
            .map(|index| Aabb2::from_corner([x * index as f32, y * index as f32], [x, y]))
            .collect();
        assert!(agreed_pairs(&chain) == links);
    }
}
