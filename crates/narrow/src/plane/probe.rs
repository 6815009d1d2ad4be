//! A [`Probe`](crate::Probe) in the plane.

use glam::DVec2;
use jostle_geometry::plane::{Hierarchy, Hull, hull_of, rotation_of};
use jostle_geometry::{Pose, Shape};
use smallvec::SmallVec;

use super::composite::{Pair, shortest_escape};
use super::convex::Difference;
use crate::probe::{ALONG, Probed};

type Probe<'a> = crate::Probe<'a, Shape, Pose, DVec2>;
type Touch<'a> = crate::Touch<'a, Shape, Pose, DVec2>;
type Plane = crate::Plane<DVec2>;

impl Probed<Pose, DVec2> for Shape {
    /// Its own and the obstacle's.
    type Touching<'a> = [Hull<'a>; 2];

    fn for_each_touch<'a>(
        probe: &Probe<'a>,
        (obstacle, pose): (&'a Shape, &Pose),
        mut visit: impl FnMut(Touch<'a>),
    ) {
        let mut test = |own: &Hull<'a>, other: &Hull<'a>, difference: &Difference<'_>| {
            let nearest = difference.nearest();
            let slack = difference.at_least_rounding(probe.slack);
            if nearest.gap <= slack {
                visit(Touch {
                    pieces: [*own, *other],
                    pose: *pose,
                    gap: nearest.gap,
                    normal: -nearest.normal,
                    planes: difference.planes(&nearest, slack),
                });
            }
        };
        if let (Some(own), Some(other)) = (hull_of(probe.shape), hull_of(obstacle)) {
            return test(&own, &other, &probe.difference(&own, &other, pose));
        }
        let pair = probe.pair_with((obstacle, pose));
        let reach = pair.at_least_rounding(probe.slack);
        pair.for_each_near(reach, |pieces| {
            test(pieces.a, pieces.b, &pieces.difference);
            reach
        });
    }

    fn first_meeting(
        probe: &Probe<'_>,
        motion: DVec2,
        limit: f64,
        obstacle: (&Shape, &Pose),
    ) -> Option<f64> {
        let speed = motion.length();
        debug_assert!(speed > 0.0);
        let meeting = |difference: &Difference<'_>, limit: f64| {
            let slack = difference.at_least_rounding(probe.slack);
            let [enters, leaves] = difference.stretch_within(motion / speed, slack)?;
            let is_ahead = leaves > 0.0 && enters <= limit * speed;
            (is_ahead && difference.nearest().gap > slack).then(|| enters.max(0.0) / speed)
        };
        if let (Some(own), Some(other)) = (hull_of(probe.shape), hull_of(obstacle.0)) {
            return meeting(&probe.difference(&own, &other, obstacle.1), limit);
        }
        let mut first = None;
        (probe.pair_with(obstacle)).for_each_in_the_way(motion, limit, |pieces| {
            first = meeting(&pieces.difference, first.unwrap_or(limit)).or(first);
            first.unwrap_or(limit)
        });
        first
    }

    fn is_blocked_by(probe: &Probe<'_>, touch: &Touch<'_>, direction: DVec2) -> bool {
        let leads_in = |plane: &Plane| plane.normal.dot(direction) < -ALONG;
        touch.planes.iter().all(leads_in) && {
            let difference = probe.difference(&touch.pieces[0], &touch.pieces[1], &touch.pose);
            let slack = difference.at_least_rounding(probe.slack);
            difference.stretch_within(direction, slack).is_some()
        }
    }

    fn ways_along(plane: &Plane) -> impl Iterator<Item = DVec2> {
        let ways = [plane.normal.perp(), -plane.normal.perp()]
            .into_iter()
            .enumerate();
        ways.filter_map(|(bit, way)| (plane.runs_on >> bit & 1 != 0).then_some(way))
    }

    fn points_of(probe: &Probe<'_>, touch: &Touch<'_>) -> SmallVec<[DVec2; 4]> {
        let difference = probe.difference(&touch.pieces[0], &touch.pieces[1], &touch.pose);
        SmallVec::from_slice(&difference.points_within(&difference.nearest(), probe.slack))
    }

    fn gap_with_obstacle_at(probe: &Probe<'_>, touch: &Touch<'_>, pose: &Pose) -> (f64, DVec2) {
        let nearest = probe
            .difference(&touch.pieces[0], &touch.pieces[1], pose)
            .nearest();
        (nearest.gap, -nearest.normal)
    }

    fn reach_along(probe: &Probe<'_>, direction: DVec2) -> f64 {
        let rotation = rotation_of(probe.pose);
        let of_piece = |piece: Hull<'_>| {
            let heights = piece
                .corners()
                .iter()
                .map(|corner| direction.dot(rotation.rotate(corner.as_dvec2())));
            heights.fold(f64::MIN, f64::max) + f64::from(piece.radius)
        };
        let own = Hierarchy::of(probe.shape)
            .pieces()
            .map(of_piece)
            .fold(f64::MIN, f64::max);
        direction.dot(probe.pose.position().as_dvec2() + probe.offset) + own + probe.skin
    }

    fn way_out_of(probe: &Probe<'_>, touch: &Touch<'_>, direction: DVec2) -> f64 {
        let difference = probe.difference(&touch.pieces[0], &touch.pieces[1], &touch.pose);
        (difference.stretch_within(direction, 0.0)).map_or(0.0, |[_, leaves]| leaves.max(0.0))
    }

    fn escape<'a>(
        probe: &Probe<'a>,
        obstacles: impl Iterator<Item = (&'a Shape, &'a Pose)>,
    ) -> DVec2 {
        let pair_with = |obstacle| Pair::of(obstacle, (probe.shape, probe.pose));
        let pairs: SmallVec<[Pair<'_>; 4]> = obstacles
            .map(|obstacle| pair_with(obstacle).with_b_moved(probe.offset))
            .collect();
        shortest_escape(&pairs, false)
    }

    fn distance_from_piece(touch: &Touch<'_>, point: DVec2) -> f64 {
        let origin = Hull::new(&[glam::Vec2::ZERO], 0.0);
        let difference = Difference::new(&origin, &Pose::IDENTITY, &touch.pieces[1], &touch.pose);
        difference.with_a_moved(point).nearest().gap
    }

    fn thickness(shape: &Self) -> f64 {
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
}

impl<'a> Probe<'a> {
    #[inline]
    fn difference<'b>(&self, own: &'b Hull<'_>, other: &'b Hull<'_>, at: &Pose) -> Difference<'b> {
        Difference::new(own, self.pose, other, at)
            .with_a_moved(self.offset)
            .with_skin(self.skin)
    }

    fn pair_with<'b>(&self, obstacle: (&'b Shape, &Pose)) -> Pair<'b>
    where
        'a: 'b,
    {
        Pair::of((self.shape, self.pose), obstacle)
            .with_b_moved(-self.offset)
            .with_skin(self.skin)
    }
}
