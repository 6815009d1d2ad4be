//! The broad phase against a plain double loop.

mod hard_scenes;
mod random_boxes;
mod refusals;

use jostle_boxes::Aabb;
use jostle_broad::{BroadPhase, Options, Strategy};
use jostle_runtime::SimdLevel;

fn by_double_loop<const D: usize>(boxes: &[Aabb<D>]) -> Vec<[u32; 2]> {
    let meet = |a: &Aabb<D>, b: &Aabb<D>| {
        (0..D).all(|axis| a.lower()[axis] <= b.upper()[axis] && b.lower()[axis] <= a.upper()[axis])
    };
    let mut pairs = Vec::new();
    for (i, a) in boxes.iter().enumerate() {
        pairs.extend(
            (i + 1..boxes.len())
                .filter(|&j| meet(a, &boxes[j]))
                .map(|j| [i as u32, j as u32]),
        );
    }
    pairs
}

fn sorted_pairs<const D: usize>(broad: &mut BroadPhase<D>, boxes: &[Aabb<D>]) -> Vec<[u32; 2]> {
    broad.update(boxes).unwrap();
    let mut pairs = broad.pairs().to_vec();
    pairs.sort_unstable();
    pairs
}

/// Plays `frames` on every strategy and SIMD level. The levels must also agree on the order.
fn assert_all_agree<const D: usize>(frames: &[Vec<Aabb<D>>], adjust: impl Fn(Options) -> Options) {
    let expected: Vec<_> = frames.iter().map(|boxes| by_double_loop(boxes)).collect();
    for &strategy in Strategy::ALL {
        let mut levels: Vec<BroadPhase<D>> = (SimdLevel::available().into_iter())
            .map(|simd| BroadPhase::with_options(adjust(Options::new(strategy).with_simd(simd))))
            .collect();
        for (frame, (boxes, expected)) in frames.iter().zip(&expected).enumerate() {
            let (scalar, others) = levels.split_first_mut().unwrap();
            assert!(
                sorted_pairs(scalar, boxes) == *expected,
                "{strategy}, frame {frame}"
            );
            for other in others {
                other.update(boxes).unwrap();
                assert!(other.pairs() == scalar.pairs(), "{other:?}, frame {frame}");
            }
        }
    }
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}
