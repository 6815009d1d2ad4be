//! What a character controller asks: which pieces a shape touches, and how far it can go.
//!
//! The answers are by piece and in `f64`, and know nothing of the body that a piece belongs to. So a
//! caller who treats all pieces alike cannot tell how a level was cut up.

use glam::DVec2;
use jostle_geometry::plane::{Hierarchy, Hull, hull_of, rotation_of};
use jostle_geometry::{Pose, Shape};
use smallvec::SmallVec;

use super::composite::{Pair, shortest_escape};
use super::convex::{Difference, Plane};

/// A direction that leads into a plane by less than this angle, in radians, was made from its normal.
const ALONG: f64 = 1e-14;

/// A shape on its way.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    /// Its shape.
    pub shape: &'a Shape,
    /// Where it set out. It must be finite.
    pub pose: &'a Pose,
    /// How far it has come.
    pub offset: DVec2,
    /// A radius that is added all round. With one, a point has a side of a segment to stay on.
    pub skin: f64,
    /// A gap of up to this is a touch, and a path that cuts no deeper is free.
    pub slack: f64,
}

/// A piece of an obstacle that a piece of a [`Probe`] touches or overlaps.
#[derive(Clone)]
pub struct Touch<'a> {
    own: Hull<'a>,
    other: Hull<'a>,
    pose: &'a Pose,
    /// Negative where they overlap.
    pub gap: f64,
    /// The shortest way from the obstacle.
    pub normal: DVec2,
    /// One, or several near a corner. To keep clear of any one is enough.
    pub planes: SmallVec<[Plane; 2]>,
}

impl<'a> Probe<'a> {
    /// Calls `visit` with each piece of `obstacle` that it touches.
    pub fn for_each_touch(
        &self,
        (obstacle, pose): (&'a Shape, &'a Pose),
        mut visit: impl FnMut(Touch<'a>),
    ) {
        let mut test = |own: &Hull<'a>, other: &Hull<'a>, difference: &Difference<'_>| {
            let nearest = difference.nearest();
            let slack = difference.at_least_rounding(self.slack);
            if nearest.gap <= slack {
                visit(Touch {
                    own: *own,
                    other: *other,
                    pose,
                    gap: nearest.gap,
                    normal: -nearest.normal,
                    planes: difference.planes(&nearest, slack),
                });
            }
        };
        if let (Some(own), Some(other)) = (hull_of(self.shape), hull_of(obstacle)) {
            return test(&own, &other, &self.difference(&own, &other, pose));
        }
        let pair = self.pair_with((obstacle, pose));
        let reach = pair.at_least_rounding(self.slack);
        pair.for_each_near(reach, |pieces| {
            test(pieces.a, pieces.b, &pieces.difference);
            reach
        });
    }

    /// The share of `motion`, if it is at most `limit`, after which it runs into a piece of `obstacle`.
    /// The pieces that it already touches are left to [`is_blocked_by`](Self::is_blocked_by).
    pub fn first_meeting(
        &self,
        motion: DVec2,
        limit: f64,
        obstacle: (&Shape, &Pose),
    ) -> Option<f64> {
        let speed = motion.length();
        debug_assert!(speed > 0.0);
        let meeting = |difference: &Difference<'_>, limit: f64| {
            let slack = difference.at_least_rounding(self.slack);
            let [enters, leaves] = difference.stretch_within(motion / speed, slack)?;
            let is_ahead = leaves > 0.0 && enters <= limit * speed;
            (is_ahead && difference.nearest().gap > slack).then(|| enters.max(0.0) / speed)
        };
        if let (Some(own), Some(other)) = (hull_of(self.shape), hull_of(obstacle.0)) {
            return meeting(&self.difference(&own, &other, obstacle.1), limit);
        }
        let mut first = None;
        (self.pair_with(obstacle)).for_each_in_the_way(motion, limit, |pieces| {
            first = meeting(&pieces.difference, first.unwrap_or(limit)).or(first);
            first.unwrap_or(limit)
        });
        first
    }

    /// Whether going along a unit vector would take it too deep into a piece that it touches.
    pub fn is_blocked_by(&self, touch: &Touch<'_>, direction: DVec2) -> bool {
        let leads_in = |plane: &Plane| plane.normal.dot(direction) < -ALONG;
        touch.planes.iter().all(leads_in) && {
            let difference = self.difference(&touch.own, &touch.other, touch.pose);
            let slack = difference.at_least_rounding(self.slack);
            difference.stretch_within(direction, slack).is_some()
        }
    }

    /// The two ends of the contact, in the world. They may be equal.
    pub fn points_of(&self, touch: &Touch<'_>) -> [DVec2; 2] {
        let difference = self.difference(&touch.own, &touch.other, touch.pose);
        difference.points_within(&difference.nearest(), self.slack)
    }

    /// The gap and the normal that the same two pieces would have with the obstacle at `pose`.
    pub fn gap_with_obstacle_at(&self, touch: &Touch<'_>, pose: &Pose) -> (f64, DVec2) {
        let nearest = self.difference(&touch.own, &touch.other, pose).nearest();
        (nearest.gap, -nearest.normal)
    }

    /// How far it reaches along a unit vector, from the world's origin.
    pub fn reach(&self, direction: DVec2) -> f64 {
        let rotation = rotation_of(self.pose);
        let of_piece = |piece: Hull<'_>| {
            let heights = piece
                .corners()
                .iter()
                .map(|corner| direction.dot(rotation.rotate(corner.as_dvec2())));
            heights.fold(f64::MIN, f64::max) + f64::from(piece.radius)
        };
        let own = Hierarchy::of(self.shape)
            .pieces()
            .map(of_piece)
            .fold(f64::MIN, f64::max);
        direction.dot(self.pose.position().as_dvec2() + self.offset) + own + self.skin
    }

    /// How far it must go along a unit vector to come out of a piece.
    pub fn way_out_of(&self, touch: &Touch<'_>, direction: DVec2) -> f64 {
        let difference = self.difference(&touch.own, &touch.other, touch.pose);
        (difference.stretch_within(direction, 0.0)).map_or(0.0, |[_, leaves]| leaves.max(0.0))
    }

    /// The shortest move after which it overlaps none of `obstacles`, as if they were one shape. The
    /// skin does not count.
    pub fn escape(&self, obstacles: impl Iterator<Item = (&'a Shape, &'a Pose)>) -> DVec2 {
        let pair_with = |obstacle| Pair::of(obstacle, (self.shape, self.pose));
        let pairs: SmallVec<[Pair<'_>; 4]> = obstacles
            .map(|obstacle| pair_with(obstacle).with_b_moved(self.offset))
            .collect();
        shortest_escape(&pairs, false)
    }

    #[inline]
    fn difference<'b>(&self, own: &'b Hull<'_>, other: &'b Hull<'_>, at: &Pose) -> Difference<'b> {
        Difference::new(own, self.pose, other, at)
            .with_a_moved(self.offset)
            .with_skin(self.skin)
    }

    fn pair_with<'b>(&self, obstacle: (&'b Shape, &'b Pose)) -> Pair<'b>
    where
        'a: 'b,
    {
        Pair::of((self.shape, self.pose), obstacle)
            .with_b_moved(-self.offset)
            .with_skin(self.skin)
    }
}

impl Touch<'_> {
    /// How far a point of the world lies outside the obstacle's piece.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let origin = Hull::new(&[glam::Vec2::ZERO], 0.0);
        let difference = Difference::new(&origin, &Pose::IDENTITY, &self.other, self.pose);
        difference.with_a_moved(point).nearest().gap
    }
}

/// A length that `shape` is at least as wide as, whichever way it is turned. It is zero if any part of
/// it is a point or a segment.
pub fn thickness(shape: &Shape) -> f64 {
    let of_piece = |piece: Hull<'_>| {
        let mut twice_the_area = 0.0;
        let mut perimeter = f64::MIN_POSITIVE;
        let origin = piece.corners()[0].as_dvec2();
        for ends in piece.edges() {
            let [from, to] = ends.map(|end| end.as_dvec2() - origin);
            twice_the_area += from.perp_dot(to);
            perimeter += from.distance(to);
        }
        2.0 * f64::from(piece.radius) + twice_the_area / perimeter
    };
    match Hierarchy::of(shape) {
        Hierarchy::Convex(hull) => of_piece(hull),
        whole if whole.pieces().any(|piece| piece.is_thin()) => 0.0,
        whole => whole.pieces().map(of_piece).fold(0.0, f64::max),
    }
}
