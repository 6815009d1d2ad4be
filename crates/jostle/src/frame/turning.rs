//! The first impact of two bodies of which one turns on its way.
//!
//! They advance in steps that cannot take one through the other. Far apart, their distance bounds a
//! step. Nearer, a step turns them by only a part of a *margin*, a straight cast bounds the rest of
//! the motion, and each point within the margin bounds the step by when it would close.

use jostle_narrow::{Counting, manifold_at};

use super::path::Path;
use crate::dimension::{NeighborShapes, PoseOps, VectorOps, rounding_at};
use crate::{ContactPoint, Dimension, Manifold};

/// The margin, as a share of the reach of what turns.
const MARGIN: f64 = 1.0 / 64.0;
/// A gap of this share of the margin is a touch. A point's arc leaves its tangent by less in a step.
const TOUCH: f64 = 1.0 / 128.0;
/// A point that closes by less than this share of the speeds slides along the surface.
const SLIDING: f64 = 1e-5;
/// Half a turn takes some 400 steps. Only a body that rolls hundreds of times its reach takes more
/// than this, and then it is taken to have hit nothing on the rest of its way.
const MOST_STEPS: usize = 1 << 14;

/// A point that touches, and closes further.
#[derive(Clone, Copy)]
struct Block<V> {
    closing: f64,
    point: ContactPoint<V>,
    normal: V,
}

/// The manifold and the time at which one first runs into the other. `neighbors` adjoin the second.
pub(super) fn first_block<S: Dimension<D>, const D: usize>(
    paths: &[Path<'_, S>; 2],
    neighbors: NeighborShapes<'_, S>,
) -> Option<(Manifold<S::Vector>, f32)> {
    let motion = paths[0].motion - paths[1].motion;
    let speed = motion.wide_dot(motion).sqrt();
    let mut reach = 0.0_f64;
    // No point is moved faster than this by turning.
    let mut swing = 0.0;
    for path in paths.iter().filter(|path| path.turns()) {
        let own = path.shape.reach();
        reach = reach.max(own);
        swing += own * path.start.turn_to(&path.end);
    }
    let ends = paths
        .iter()
        .flat_map(|path| [path.start.origin(), path.end.origin()]);
    let touch = (reach * MARGIN * TOUCH).max(
        ends.map(rounding_at)
            .fold(f32::MIN_POSITIVE, f32::max)
            .into(),
    );
    let margin = (reach * MARGIN).max(4.0 * touch);

    let mut time = 0.0;
    for _ in 0..MOST_STEPS {
        let poses = [0, 1].map(|side| paths[side].pose_at(time));
        let [a, b] = [0, 1].map(|side| (paths[side].shape, &poses[side]));
        let distance = f64::from(S::distance(a, b)?.distance());
        // Nothing from beyond the margin is reached by turning half of it.
        let mut step = 0.5 * margin / swing;
        // The cast ignores the turn, so only half of its way is safe.
        if let Some(hit) = S::cast(Counting::Closing, a, motion, 1.0, b) {
            step = step.min(0.5 * f64::from(hit.t()).max(margin / speed));
        }
        // Far apart, the time that the fastest point would need is safe too.
        step = step.max((distance - 0.5 * margin) / (speed + swing));

        let mut block = None::<Block<S::Vector>>;
        if distance <= margin {
            S::for_each_manifold(a, b, neighbors, margin as f32, |surface| {
                for &point in surface.points() {
                    let [of_a, of_b] =
                        [0, 1].map(|side| paths[side].velocity(&poses[side], point.position()));
                    let closing = (of_a - of_b).wide_dot(surface.normal());
                    let gap = -f64::from(point.depth());
                    if closing <= SLIDING * (speed + swing) {
                        continue;
                    } else if gap > touch {
                        step = step.min((gap - 0.5 * touch) / closing);
                    } else if block.is_none_or(|fastest| closing > fastest.closing) {
                        block = Some(Block {
                            closing,
                            point,
                            normal: surface.normal(),
                        });
                    }
                }
            });
        }
        if let Some(Block {
            closing,
            point,
            normal,
        }) = block
        {
            let depth = (closing * (1.0 - time)) as f32 + point.depth().max(0.0);
            return Some((manifold_at(point.position(), normal, depth), time as f32));
        }
        if time == 1.0 {
            break;
        }
        time = (time + step).min(1.0);
    }
    None
}
