//! A short move of a ball among solids, many times quicker than a character's.
//!
//! The ball takes steps of half its radius, so its centre cannot reach a solid, and after each is pushed
//! straight off the piece that it is deepest in. That depends only on distances, and so not on the cuts.

use glam::{DVec2, IVec2, Vec2};
use jostle_geometry::plane::{Cells, Form, Hierarchy, Hull, form_of, rotation_of};
use jostle_geometry::{Pose, Shape};
use jostle_runtime::BitSet;
use smallvec::SmallVec;

use super::convex::Difference;
use crate::tolerance::sinking;

const MOST_PIECES: usize = 24;
const MOST_STEPS: f64 = 4.0;
/// Two free a ball in a corner that is not acute.
const MOST_PUSHES: usize = 3;
/// A ball that is not so many times as large as its position's rounding needs a character's care.
const LEAST_RADIUS_IN_ROUNDINGS: f64 = 64.0;
/// Two pieces whose normals have a smaller cosine may form a neck, which a step could leap.
const LEAST_COSINE: f64 = -0.45;

/// A ball on its way, and the pieces of solids that it may meet. Points are relative to its start.
pub struct Nudge<'a> {
    start: Pose,
    motion: DVec2,
    radius: f64,
    /// An overlap that is left alone.
    slack: f64,
    boxes: SmallVec<[[DVec2; 2]; MOST_PIECES]>,
    hulls: SmallVec<[(Hull<'a>, Pose, DVec2); 2]>,
    is_too_hard: bool,
}

impl<'a> Nudge<'a> {
    /// A ball that heads from `start` for `goal`.
    #[inline]
    pub fn new(start: Vec2, goal: Vec2, radius: f32) -> Self {
        let motion = goal.as_dvec2() - start.as_dvec2();
        let radius = f64::from(radius);
        let rounding = sinking(
            f64::from(start.abs().max_element()) + 4.0 * radius,
            2.0 * radius,
        );
        let is_too_long = motion.length_squared() > (MOST_STEPS * 0.5 * radius).powi(2);
        Self {
            start: Pose::at(start),
            motion,
            radius,
            slack: 0.5 * rounding,
            boxes: SmallVec::new(),
            hulls: SmallVec::new(),
            is_too_hard: is_too_long || radius <= LEAST_RADIUS_IN_ROUNDINGS * rounding,
        }
    }

    /// How far from its start it can meet anything. A ball that is pushed further gives up.
    #[inline]
    pub fn reach(&self) -> f64 {
        1.5 * self.radius + self.motion.length()
    }

    /// Takes note of a solid, which lies `remainder` past its pose.
    pub fn add(&mut self, shape: &'a Shape, pose: &Pose, remainder: DVec2) {
        if self.is_too_hard {
            return;
        }
        let offset = pose.position().as_dvec2() - self.start.position().as_dvec2() + remainder;
        match form_of(shape) {
            Form::Box(aabb) if pose.angle() == 0.0 => self
                .boxes
                .push([aabb.min(), aabb.max()].map(|corner| offset + corner.as_dvec2())),
            Form::Tiles(tiles)
                if let Some(cells) = tiles.cells(pose).filter(Cells::is_upright)
                    && self.reach() < 2.0 * cells.size().min_element() =>
            {
                self.add_cells(&cells, remainder);
            }
            _ => {
                let center = (rotation_of(pose) * DVec2::new(1.0, -1.0)).rotate(-offset);
                let near = Hierarchy::of(shape).leaves_near(center, self.reach() + self.slack);
                self.hulls.extend(
                    near.take(MOST_PIECES + 1)
                        .map(|(_, hull)| (hull, *pose, remainder)),
                );
            }
        }
        self.is_too_hard = self.boxes.len() + self.hulls.len() > MOST_PIECES;
    }

    fn add_cells(&mut self, cells: &Cells<'_>, remainder: DVec2) {
        let center = cells.point_from_world(self.start.position().as_dvec2() - remainder);
        let range = cells.range(center - self.reach(), center + self.reach());
        for (y, solid) in cells.rows(range).into_iter().flatten() {
            for x in BitSet::ones(solid) {
                let cell = IVec2::new(range[0].x + x as i32, y);
                let [a, b] =
                    [cell, cell + 1].map(|cell| cells.vector_to_world(cells.corner(cell) - center));
                self.boxes.push([a.min(b), a.max(b)]);
            }
        }
    }

    /// The move that it makes, and how deep in a piece it starts. There is nothing if this way cannot tell.
    pub fn finish(&self) -> Option<(DVec2, f64)> {
        if self.is_too_hard {
            return None;
        }
        let (mut at, depth) = self.freed(DVec2::ZERO, 0.0)?;
        let motion = self.motion - at;
        let length = motion.length();
        if self.motion != DVec2::ZERO {
            let steps = (length / (0.5 * self.radius)) as usize + 1;
            for _ in 0..steps {
                at = self
                    .freed(at + motion / steps as f64, length / steps as f64)?
                    .0;
            }
        }
        Some((at, depth))
    }

    /// Where the ball at `point` is clear of all pieces, and how deep it was. It came by a `step`.
    fn freed(&self, mut point: DVec2, step: f64) -> Option<(DVec2, f64)> {
        let mut first_depth = None;
        let mut normals = SmallVec::<[DVec2; 8]>::new();
        for _ in 0..MOST_PUSHES {
            let mut deepest = (0.0, DVec2::ZERO);
            let mut is_hard = false;
            self.for_each_within(point, self.radius + step, |distance, normal| {
                is_hard |= distance <= self.slack
                    || normals.iter().any(|other| other.dot(normal) < LEAST_COSINE);
                if first_depth.is_none() {
                    normals.push(normal);
                }
                if self.radius - distance > deepest.0 {
                    deepest = (self.radius - distance, normal);
                }
            });
            let (depth, normal) = deepest;
            if is_hard || point.length_squared() > (self.reach() - self.radius).powi(2) {
                return None;
            }
            let first_depth = *first_depth.get_or_insert(depth);
            if depth <= self.slack {
                return Some((point, first_depth));
            }
            point += normal * depth;
        }
        None
    }

    /// Calls `visit` with the distance of each piece within `reach` of `point`, and the unit vector from it.
    #[inline(always)]
    fn for_each_within(&self, point: DVec2, reach: f64, mut visit: impl FnMut(f64, DVec2)) {
        for &[min, max] in &self.boxes {
            let away = point - point.max(min).min(max);
            if away.length_squared() < reach * reach {
                let distance = away.length();
                visit(distance, away / distance);
            }
        }
        for (hull, pose, remainder) in &self.hulls {
            let center = Hull::new(&[Vec2::ZERO], 0.0);
            let nearest = Difference::new(hull, pose, &center, &self.start)
                .with_a_moved(remainder - point)
                .nearest();
            if nearest.gap < reach {
                visit(nearest.gap, nearest.normal);
            }
        }
    }
}
