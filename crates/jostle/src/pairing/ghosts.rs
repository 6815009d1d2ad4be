//! The broad phase knows no border. So a box that reaches out of the *window*, the one period of the chart,
//! gets a *ghost* for each of its images that reaches in. Two boxes that meet then also do so in the window.

use std::array;

use jostle_boxes::coordinates_of;

use crate::Aabb;
use crate::coordinates::{Chart, Region};
use crate::dimension::WideOps;

/// So many boxes are passed over at once if they all lie within the window.
const RUN: usize = 8;
const MOST_AXES: usize = 3;

/// Appends the ghosts to `boxes`, and to `owners` the index of each one's box.
pub(super) fn add_ghosts<W: WideOps, const D: usize>(
    chart: &Chart<W>,
    boxes: &mut Vec<Aabb<D>>,
    owners: &mut Vec<u32>,
) {
    let period = chart.window();
    let window = chart.window_region();
    // A little less than half, for the rounding of the way from the middle.
    let half = |axis: usize| (0.5 * period.along(axis)) as f32 * (1.0 - 8.0 * f32::EPSILON);
    let limits: [[f32; 2 * RUN * MOST_AXES]; 2] = [
        array::from_fn(|number| window.center()[number % D] as f32),
        array::from_fn(|number| half(number % D)),
    ];
    let are_within = |boxes: &[Aabb<D>]| {
        let coordinates = coordinates_of(boxes)
            .iter()
            .zip(limits[0].iter().zip(&limits[1]));
        coordinates.fold(true, |all, (x, (middle, half))| {
            all & ((x - middle).abs() <= *half)
        })
    };
    let count = boxes.len();
    for first in (0..count).step_by(RUN) {
        let run = first..count.min(first + RUN);
        if boxes[run.clone()]
            .first_chunk::<RUN>()
            .is_some_and(|boxes| are_within(boxes))
        {
            continue;
        }
        for index in run {
            if are_within(&boxes[index..=index]) {
                continue;
            }
            let region = period.at_most_once_around(Region::of(&boxes[index]), window);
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
