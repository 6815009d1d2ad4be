//! The patch on which two pieces face each other: the feature of one, clipped by that of the other.

use glam::DVec3;
use smallvec::SmallVec;

use super::core::Core;
use super::difference::Difference;
use super::feature::{Corner, Feature, LEAST_FACING};
use super::nearest::Nearest;
use super::spots::{Spot, Spots};
use crate::surface::joined;

/// Two capsules lie side by side while their axes stay within this share of the radii of one plane with the normal.
const SIDE_BY_SIDE: f64 = 0.02;

/// A corner of the patch, on the feature that is being clipped.
#[derive(Clone, Copy)]
struct Point {
    at: DVec3,
    id: u64,
    /// What the patch's outline follows from here on.
    onward: Line,
}

#[derive(Clone, Copy)]
enum Line {
    /// An edge of the clipped feature, by its id.
    Own(u64),
    /// An edge of the other, by its number.
    Clipping(usize),
}

/// A feature, placed by the other.
struct Side {
    feature: Feature,
    /// The normal, turned to point out of its piece.
    outward: DVec3,
    face_id: u64,
}

impl Difference<'_> {
    /// The points of contact whose gap is at most `reach`. One of them is as deep as `nearest`.
    pub(crate) fn patch(&self, nearest: &Nearest, reach: f64) -> Spots {
        let Nearest { normal, gap, .. } = *nearest;
        let on_b = self.witness(nearest);
        let sides = self.sides(
            normal,
            [on_b - normal * (gap + self.radius) - self.offset, on_b],
        );
        let mut spots = self.clipped(&sides, normal);
        let blur = self.blur();
        spots.retain(|spot| spot.gap <= reach.max(gap + blur));
        if spots.iter().all(|spot| spot.gap > gap + blur) {
            let id_of = |side: &Side| match side.feature.corners[..] {
                [only] => only.id,
                _ => side.face_id,
            };
            spots.push(Spot {
                at: self.midway(on_b, normal, gap),
                gap,
                id: joined(id_of(&sides[0]), id_of(&sides[1])),
            });
        }
        spots
    }

    /// The points at which they face each other along any unit vector. There may be none.
    pub(crate) fn patch_along(&self, normal: DVec3) -> Spots {
        let outermost = [self.a.support(normal).0, self.b.support(-normal).0];
        self.clipped(&self.sides(normal, outermost), normal)
    }

    /// The middle of the deepest points of contact, in the world.
    pub(crate) fn middle_of_contact(&self, nearest: &Nearest) -> DVec3 {
        if self.a.is_ball() {
            let radius = self.radius - self.b.radius;
            return self
                .b
                .in_world(self.offset + nearest.normal * (radius + 0.5 * nearest.gap));
        }
        if self.b.is_ball() {
            return self.midway(DVec3::ZERO, nearest.normal, nearest.gap);
        }
        let spots = self.patch(nearest, f64::MIN);
        let first = spots[0].at;
        first + spots.iter().map(|spot| spot.at - first).sum::<DVec3>() / spots.len() as f64
    }

    /// The features of `a` and `b` at a point of each.
    fn sides(&self, normal: DVec3, points: [DVec3; 2]) -> [Side; 2] {
        let blur = self.blur();
        let side = |core: &Core<'_>, number: u64, outward: DVec3, offset: DVec3| {
            let mut feature = core.feature(outward, points[number as usize], blur);
            for corner in &mut feature.corners {
                corner.at += offset;
                corner.id = joined(corner.id, number);
            }
            let face_id = feature.normal.map_or(0, |normal| core.id_of_face(normal));
            Side {
                feature,
                outward,
                face_id,
            }
        };
        [
            side(self.a, 0, normal, self.offset),
            side(self.b, 1, -normal, DVec3::ZERO),
        ]
    }

    fn clipped(&self, [a, b]: &[Side; 2], normal: DVec3) -> Spots {
        let clips_a =
            b.feature.normal.is_some() || a.feature.corners.len() <= b.feature.corners.len();
        let (own, other) = if clips_a { (a, b) } else { (b, a) };
        let blur = self.blur();
        let least = self.gap_along(normal);
        let mut spots = Spots::new();
        let mut add = |point: &Point, core_gap: f64| {
            let on_b = if clips_a {
                point.at + normal * core_gap
            } else {
                point.at
            };
            let gap = core_gap - self.radius;
            // A face that is seen nearly edge on magnifies the blur of a point beside it.
            if gap >= least - 4.0 * blur {
                spots.push(Spot {
                    at: self.midway(on_b, normal, gap),
                    gap: gap.max(least),
                    id: point.id,
                });
            }
        };
        match (other.feature.normal, &other.feature.corners[..]) {
            (Some(face), corners) => {
                let slant = face.dot(other.outward);
                for point in &clip_by_face(own, other, blur) {
                    add(point, face.dot(point.at - corners[0].at) / slant);
                }
            }
            (None, &[from, to]) if own.feature.corners.len() == 2 => {
                let axis = to.at - from.at;
                let across = axis.cross(normal).normalize_or_zero();
                let along = normal.cross(across);
                let points = clip_by_ends(own, [from, to], along, blur);
                let is_beside = |point: &Point| {
                    across.dot(point.at - from.at).abs() <= SIDE_BY_SIDE * self.radius + blur
                };
                if along.dot(axis) > LEAST_FACING * axis.length() && points.iter().all(is_beside) {
                    for point in &points {
                        let foot =
                            from.at + axis * (along.dot(point.at - from.at) / along.dot(axis));
                        // The contact lies between the axes, the nearer to the thinner one.
                        let radius = if clips_a {
                            self.radius - self.b.radius
                        } else {
                            self.b.radius
                        };
                        let shift = across
                            * across.dot(foot - point.at)
                            * (radius / (self.radius + f64::MIN_POSITIVE));
                        add(
                            &Point {
                                at: point.at + shift,
                                ..*point
                            },
                            other.outward.dot(point.at - foot),
                        );
                    }
                }
            }
            _ => {}
        }
        spots
    }
}

type Points = SmallVec<[Point; 12]>;

fn id_of_edge(from: &Corner, to: &Corner) -> u64 {
    joined(from.id.min(to.id), from.id.max(to.id))
}

fn points_of(own: &Side, face_id: u64) -> Points {
    let corners = &own.feature.corners;
    let point = |(index, corner): (usize, &Corner)| Point {
        at: corner.at,
        id: joined(corner.id, face_id),
        onward: Line::Own(id_of_edge(corner, &corners[(index + 1) % corners.len()])),
    };
    corners.iter().enumerate().map(point).collect()
}

/// The part of one feature that lies over the face of the other, after Sutherland and Hodgman.
fn clip_by_face(own: &Side, other: &Side, blur: f64) -> Points {
    let corners = &other.feature.corners;
    let mut points = points_of(own, other.face_id);
    for (number, from) in corners.iter().enumerate() {
        let next = (number + 1) % corners.len();
        let to = &corners[next];
        let sideways = (to.at - from.at).cross(other.outward).normalize_or_zero();
        let id_on = |line: Line| match line {
            Line::Own(edge) => joined(edge, id_of_edge(from, to)),
            // Two edges of the clipping face meet in one of its corners.
            Line::Clipping(earlier) => {
                joined(if earlier == next { to.id } else { from.id }, own.face_id)
            }
        };
        points = clip(
            &points,
            |at| sideways.dot(at - from.at),
            blur,
            Line::Clipping(number),
            id_on,
        );
    }
    points
}

/// The part of an edge that lies between the ends of another, which runs `along` a unit vector.
fn clip_by_ends(own: &Side, ends: [Corner; 2], along: DVec3, blur: f64) -> Points {
    let mut points = points_of(own, 0);
    for (end, beyond) in ends.iter().zip([-along, along]) {
        points = clip(
            &points,
            |at| beyond.dot(at - end.at),
            blur,
            Line::Clipping(0),
            |_| joined(end.id, 0),
        );
    }
    points
}

/// Cuts off what has a `height` above zero. A point within `blur` of the cut stays, and so keeps its id.
fn clip(
    points: &[Point],
    height: impl Fn(DVec3) -> f64,
    blur: f64,
    cut: Line,
    id_on: impl Fn(Line) -> u64,
) -> Points {
    let mut kept = Points::new();
    for (index, point) in points.iter().enumerate() {
        let next = &points[(index + 1) % points.len()];
        let [here, there] = [height(point.at), height(next.at)];
        let leaves = there > blur;
        if here <= blur {
            let onward = if leaves && here >= -blur {
                cut
            } else {
                point.onward
            };
            kept.push(Point { onward, ..*point });
        }
        // An edge has no way back from its second end.
        let is_real = points.len() > 2 || index == 0;
        if is_real && here.min(there) < -blur && here.max(there) > blur {
            kept.push(Point {
                at: point.at.lerp(next.at, here / (here - there)),
                id: id_on(point.onward),
                onward: if leaves { cut } else { point.onward },
            });
        }
    }
    kept
}
