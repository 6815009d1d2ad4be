//! The points outside a growing union of rounded convex polygons, nearest to the origin first.
//!
//! The nearest is the foot of the origin on one border, or a crossing of two. So each new polygon adds
//! those, and any that a polygon covers is dropped when its turn comes.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::DVec2;

use crate::plane::convex::half_chord;

/// Two borders within this angle, in radians, are parallel. Their normals err by about a thousandth of it.
const PARALLEL_BORDERS: f64 = 1e-12;

/// An edge of a polygon, before the radius is added. That of a lone corner has no length.
#[derive(Clone, Copy)]
struct Side {
    start: DVec2,
    tangent: DVec2,
    length: f64,
}

struct Region {
    sides: Range<usize>,
    radius: f64,
    min: DVec2,
    max: DVec2,
}

#[derive(Default)]
pub(super) struct Frontier {
    /// A point that is covered by no more than this is outside.
    slack: f64,
    sides: Vec<Side>,
    regions: Vec<Region>,
    /// The bits of a squared length, which sort as it does, and those of the point.
    waiting: BinaryHeap<Reverse<[u64; 3]>>,
    /// How many sides and regions have been looked at.
    pub work: usize,
}

impl Frontier {
    /// Calls `search` with an empty one, in the memory of this thread's last.
    pub(super) fn with_empty<R>(slack: f64, search: impl FnOnce(&mut Self) -> R) -> R {
        thread_local! {
            static SPARE: Cell<Frontier> = Cell::default();
        }
        let mut frontier = SPARE.try_with(Cell::take).unwrap_or_default();
        frontier.slack = slack;
        frontier.sides.clear();
        frontier.regions.clear();
        frontier.waiting.clear();
        frontier.work = 0;
        let found = search(&mut frontier);
        // A thread that is ending has no use for it.
        let _ = SPARE.try_with(|spare| spare.set(frontier));
        found
    }

    /// Adds the points within `radius` of a counter-clockwise polygon, given as each corner with the edge
    /// that leaves it. It adds no crossings once the work has passed `budget`.
    pub(super) fn add(&mut self, edges: &[[DVec2; 2]], radius: f64, budget: usize) {
        let first = self.sides.len();
        self.sides.extend(edges.iter().map(|&[start, vector]| Side {
            start,
            tangent: vector.normalize_or(DVec2::X),
            length: vector.length(),
        }));
        let corners = || edges.iter().map(|edge| edge[0]);
        let region = Region {
            sides: first..self.sides.len(),
            radius,
            min: corners().fold(DVec2::MAX, DVec2::min) - radius - self.slack,
            max: corners().fold(DVec2::MIN, DVec2::max) + radius + self.slack,
        };
        let slack = self.slack;
        let mut offer = |point: DVec2| {
            let bits = [point.length_squared(), point.x, point.y].map(f64::to_bits);
            self.waiting.push(Reverse(bits));
        };
        let sides = &self.sides[region.sides.clone()];
        sides
            .iter()
            .for_each(|side| side.for_each_foot(radius, slack, &mut offer));
        self.work += self.regions.len();
        for other in &self.regions {
            if region.min.cmpgt(other.max).any() || other.min.cmpgt(region.max).any() {
                continue;
            }
            self.work += sides.len() * other.sides.len();
            if self.work > budget {
                break;
            }
            for side in sides {
                for other_side in &self.sides[other.sides.clone()] {
                    for_each_crossing(
                        [(side, radius), (other_side, other.radius)],
                        slack,
                        &mut offer,
                    );
                }
            }
        }
        self.regions.push(region);
    }

    /// Takes the nearest point that is outside all regions, unless the work passes `budget` first.
    pub(super) fn take_nearest(&mut self, budget: usize) -> Option<DVec2> {
        while self.work <= budget {
            let Reverse([_, x, y]) = self.waiting.pop()?;
            let point = DVec2::new(f64::from_bits(x), f64::from_bits(y));
            // The latest regions lie furthest out, as the point does.
            let covering = self
                .regions
                .iter()
                .rev()
                .position(|region| self.covers(region, point));
            match covering {
                Some(looked_at) => self.work += looked_at + 1,
                None => return Some(point),
            }
        }
        None
    }

    fn covers(&self, region: &Region, point: DVec2) -> bool {
        if point.cmplt(region.min).any() || point.cmpgt(region.max).any() {
            return false;
        }
        let sides = &self.sides[region.sides.clone()];
        let reach = region.radius - self.slack;
        let is_behind = |side: &Side| side.tangent.perp_dot(point - side.start) > (-reach).max(0.0);
        let is_near = |side: &Side| side.nearest_to(point).distance_squared(point) < reach * reach;
        (sides.len() > 2 && sides.iter().all(is_behind))
            || (reach > 0.0 && sides.iter().any(is_near))
    }
}

impl Side {
    fn nearest_to(&self, point: DVec2) -> DVec2 {
        self.start + self.tangent * self.tangent.dot(point - self.start).clamp(0.0, self.length)
    }

    fn pushed_out(&self, radius: f64) -> Self {
        Self {
            start: self.start - self.tangent.perp() * radius,
            ..*self
        }
    }

    fn holds(&self, along: f64, slack: f64) -> bool {
        self.length > 0.0 && (-slack..=self.length + slack).contains(&along)
    }

    /// The points nearest to the origin on its straight part, and on the circle around its start.
    fn for_each_foot(&self, radius: f64, slack: f64, mut visit: impl FnMut(DVec2)) {
        if self.length > 0.0 {
            let border = self.pushed_out(radius);
            let along = -border.tangent.dot(border.start);
            // Made from the normal alone, a way straight out has no rounding across it.
            let normal = -border.tangent.perp();
            let aside = along.clamp(0.0, self.length) - along;
            visit(normal * normal.dot(border.start) + border.tangent * aside);
        }
        let distance = self.start.length();
        if radius > 0.0 && distance > slack {
            visit(self.start * (1.0 - radius / distance));
        } else if self.length == 0.0 {
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                .into_iter()
                .for_each(|way| visit(self.start + way * radius));
        }
    }
}

/// Where the straight part and the circle of one side cross or touch those of another.
fn for_each_crossing(sides: [(&Side, f64); 2], slack: f64, mut visit: impl FnMut(DVec2)) {
    let [a, b] = sides.map(|(side, radius)| side.pushed_out(radius));
    let sine = a.tangent.perp_dot(b.tangent);
    if sine.abs() > PARALLEL_BORDERS {
        let apart = b.start - a.start;
        let along_a = apart.perp_dot(b.tangent) / sine;
        if a.holds(along_a, slack) && b.holds(apart.perp_dot(a.tangent) / sine, slack) {
            visit(a.start + a.tangent * along_a);
        }
    }
    for (line, (corner, radius)) in [(a, sides[1]), (b, sides[0])] {
        let to_center = corner.start - line.start;
        let across = line.tangent.perp_dot(to_center);
        if radius > 0.0 && across.abs() <= radius + slack {
            let half = half_chord(radius, across);
            let crossings = [-half, half].map(|offset| line.tangent.dot(to_center) + offset);
            for along in crossings
                .into_iter()
                .filter(|&along| line.holds(along, slack))
            {
                visit(line.start + line.tangent * along);
            }
        }
    }
    let [(first, radius), (second, other_radius)] = sides;
    let apart = second.start - first.start;
    let distance = apart.length();
    let meet = (radius - other_radius).abs() + slack..=radius + other_radius + slack;
    if radius.min(other_radius) > 0.0 && meet.contains(&distance) {
        let axis = apart / distance;
        let along = 0.5 * (distance + (radius - other_radius) * (radius + other_radius) / distance);
        let half = half_chord(radius, along);
        visit(first.start + axis * along + axis.perp() * half);
        visit(first.start + axis * along - axis.perp() * half);
    }
}
