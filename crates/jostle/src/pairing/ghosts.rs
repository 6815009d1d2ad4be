//! The broad phase knows no border. So a box that reaches out of the *window*, which is one period around the chart's
//! origin, gets a *ghost* for each of its images that reaches in. Two boxes that meet then also do so in the window.

use std::array;

use crate::Aabb;
use crate::coordinates::{Period, Region};
use crate::dimension::WideOps;

/// So many boxes are passed over at once if they all lie within the window.
const RUN: usize = 8;

/// Appends the ghosts to `boxes`, and to `owners` the index of each one's box.
pub(super) fn add_ghosts<W: WideOps, const D: usize>(
    period: &Period<W>,
    boxes: &mut Vec<Aabb<D>>,
    owners: &mut Vec<u32>,
) {
    let window = period.around(Region::at(W::ZERO));
    let half: [f32; D] = array::from_fn(|axis| ((0.5 * period.along(axis)) as f32).next_down());
    let is_within = |aabb: &Aabb<D>| {
        (0..D).fold(true, |all, axis| {
            all & (aabb.lower()[axis] >= -half[axis]) & (aabb.upper()[axis] <= half[axis])
        })
    };
    let count = boxes.len();
    for first in (0..count).step_by(RUN) {
        let run = first..count.min(first + RUN);
        if boxes[run.clone()]
            .iter()
            .fold(true, |all, aabb| all & is_within(aabb))
        {
            continue;
        }
        for index in run {
            if is_within(&boxes[index]) {
                continue;
            }
            let region = within_one_period(Region::of(&boxes[index]), period, window);
            let mut images = period
                .shifts(region, window)
                .map(|shift| region.moved(shift).rounded_outward());
            // Its own place goes to the first, since it may lie outside the window altogether.
            boxes[index] = images.next().unwrap_or(boxes[index]);
            for image in images {
                boxes.push(image);
                owners.push(index as u32);
            }
        }
    }
}

/// `region`, with the window in its place on each axis where it covers a whole period, so that it has few images.
fn within_one_period<W: WideOps>(
    region: Region<W>,
    period: &Period<W>,
    window: Region<W>,
) -> Region<W> {
    let side = |own: W, of_window: W| {
        W::from_axes(|axis| {
            if region.size()[axis] >= period.along(axis) {
                of_window[axis]
            } else {
                own[axis]
            }
        })
    };
    Region {
        min: side(region.min, window.min),
        max: side(region.max, window.max),
    }
}
