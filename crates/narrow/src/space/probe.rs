//! A [`Probe`](crate::Probe) in space.

use glam::{DVec2, DVec3};
use jostle_geometry::space::Piece;
use jostle_geometry::{Pose3, Shape3};
use smallvec::SmallVec;

use super::composite::{Pair, Posed, Side, Way, shortest_escape};
use super::convex::{Core, Difference, Frame, Nearest};
use crate::probe::{ALONG, Probed};

type Probe<'a> = crate::Probe<'a, Shape3, Pose3, DVec3>;
type Touch<'a> = crate::Touch<'a, Shape3, Pose3, DVec3>;
type Plane = crate::Plane<DVec3>;

/// The directions along a plane that are tried, evenly spaced.
const WAYS: usize = 12;
/// A way stays on a face if it leaves each edge of that by at least this angle, in radians.
const LEAST_TURN_FROM_AN_EDGE: f64 = 0.05;
/// Normals that differ by less than the root of this are those of one face.
const SAME_FACE: f64 = 1e-18;
/// A corner of a finely cut hull has more faces than can matter.
const MOST_PLANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Touching<'a> {
    own: Piece<'a>,
    other: Piece<'a>,
    /// Within this distance, the touch's planes are all that bounds the obstacle.
    clearance: f64,
}

impl Probed<Pose3, DVec3> for Shape3 {
    type Touching<'a> = Touching<'a>;

    fn for_each_touch<'a>(
        probe: &Probe<'a>,
        obstacle: (&'a Shape3, &Pose3),
        mut visit: impl FnMut(Touch<'a>),
    ) {
        let pair = probe.pair_with(obstacle);
        pair.search(Way::Within, probe.slack, &mut |pieces| {
            let slack = probe.slack_among(pieces);
            if let Some(nearest) = pieces
                .nearest_within(slack)
                .filter(|nearest| nearest.gap <= slack)
            {
                let (planes, clearance) = planes_of(pieces, &nearest, slack);
                visit(Touch {
                    pieces: Touching {
                        own: pair.a.piece(pieces.a.number),
                        other: pair.b.piece(pieces.b.number),
                        clearance,
                    },
                    pose: *obstacle.1,
                    gap: nearest.gap,
                    normal: -nearest.normal,
                    planes,
                });
            }
            probe.slack
        });
    }

    fn first_meeting(
        probe: &Probe<'_>,
        motion: DVec3,
        limit: f64,
        obstacle: Posed<'_>,
    ) -> Option<f64> {
        let direction = motion.normalize();
        let mut first = None;
        probe
            .pair_with(obstacle)
            .search(Way::Along(motion), limit, &mut |pieces| {
                let slack = probe.slack_among(pieces);
                if let Some(entry) = pieces.entry(motion, first.unwrap_or(limit))
                    && entry.t > 0.0
                    && pieces
                        .nearest_within(slack)
                        .is_none_or(|nearest| nearest.gap > slack)
                    && pieces
                        .with_a_moved(motion * entry.t)
                        .cuts_deeper_than(direction, slack)
                {
                    first = Some(entry.t);
                }
                first.unwrap_or(limit)
            });
        first
    }

    fn is_blocked_by(probe: &Probe<'_>, touch: &Touch<'_>, direction: DVec3) -> bool {
        let slopes = touch
            .planes
            .iter()
            .map(|plane| -plane.normal.dot(direction));
        let slope = slopes.fold(1.0, f64::min);
        // After half its clearance it is this deep behind all its planes, and no other is nearer.
        let surely = 0.5 * touch.pieces.clearance * slope - touch.gap.max(0.0);
        slope > ALONG
            && (surely > 2.0 * probe.slack
                || probe.with_pieces(touch, &touch.pose, |pieces| {
                    pieces.cuts_deeper_than(direction, probe.slack_among(pieces))
                }))
    }

    fn ways_along(plane: &Plane) -> impl Iterator<Item = DVec3> {
        let ways = ways_around(plane.normal).enumerate();
        ways.filter_map(|(bit, way)| (plane.runs_on >> bit & 1 != 0).then_some(way))
    }

    fn points_of(probe: &Probe<'_>, touch: &Touch<'_>) -> SmallVec<[DVec3; 4]> {
        probe.with_pieces(touch, &touch.pose, |pieces| {
            let spots = pieces.patch(&pieces.nearest(), touch.gap + probe.slack);
            spots.iter().map(|spot| spot.at).collect()
        })
    }

    fn gap_with_obstacle_at(probe: &Probe<'_>, touch: &Touch<'_>, pose: &Pose3) -> (f64, DVec3) {
        let nearest = probe.with_pieces(touch, pose, |pieces| pieces.nearest());
        (nearest.gap, -nearest.normal)
    }

    fn reach_along(probe: &Probe<'_>, direction: DVec3) -> f64 {
        let side = Side::of((probe.shape, probe.pose));
        let cores = (0..side.piece_count() as u32).map(|number| side.core(number));
        let reaches =
            cores.map(|core| core.in_world(probe.offset).dot(direction) + core.reach(direction));
        reaches.fold(f64::MIN, f64::max) + probe.skin
    }

    fn way_out_of(probe: &Probe<'_>, touch: &Touch<'_>, direction: DVec3) -> f64 {
        probe.with_pieces(touch, &touch.pose, |pieces| {
            let beyond = 2.0 * pieces.scale;
            let back = pieces
                .with_a_moved(direction * beyond)
                .entry(-direction, beyond);
            back.map_or(0.0, |entry| beyond - entry.t)
        })
    }

    fn escape<'a>(probe: &Probe<'a>, obstacles: impl Iterator<Item = Posed<'a>>) -> DVec3 {
        let bare = Probe {
            skin: 0.0,
            ..*probe
        };
        let pairs: SmallVec<[Pair<'_>; 2]> =
            obstacles.map(|obstacle| bare.pair_with(obstacle)).collect();
        shortest_escape(&pairs)
    }

    fn distance_from_piece(touch: &Touch<'_>, point: DVec3) -> f64 {
        let frame = Frame::of(&touch.pose);
        let other = Core::new(touch.pieces.other, 0, &frame);
        Difference::new(&Core::origin(), &other)
            .with_a_moved(point)
            .nearest()
            .gap
    }

    fn thickness(shape: &Self) -> f64 {
        match Side::of((shape, &Pose3::IDENTITY)).thicknesses() {
            [0.0, _] => 0.0,
            [_, greatest] => greatest,
        }
    }
}

impl<'a> Probe<'a> {
    fn pair_with<'b>(&self, obstacle: (&'b Shape3, &Pose3)) -> Pair<'b>
    where
        'a: 'b,
    {
        Pair::of((self.shape, self.pose), obstacle)
            .with_a_moved(self.offset)
            .with_skin(self.skin)
    }

    /// Calls `ask` with the difference of the pieces of `touch`, the obstacle's at `pose`.
    fn with_pieces<R>(
        &self,
        touch: &Touch<'_>,
        pose: &Pose3,
        ask: impl FnOnce(&Difference<'_>) -> R,
    ) -> R {
        let frames = [self.pose, pose].map(Frame::of);
        let own = Core::new(touch.pieces.own, 0, &frames[0]);
        let other = Core::new(touch.pieces.other, 0, &frames[1]);
        ask(&Difference::new(&own, &other)
            .with_a_moved(self.offset)
            .with_skin(self.skin))
    }

    /// Its slack, but no less than these pieces can tell.
    fn slack_among(&self, pieces: &Difference<'_>) -> f64 {
        let is_round = pieces.radius > self.slack;
        self.slack.max(if is_round {
            pieces.tolerance()
        } else {
            pieces.depth_tolerance()
        })
    }
}

/// The planes of `b` for `a`, and their clearance. Round pieces have one. Sharp ones have all faces that `a` is behind
/// by no more than `slack`, since a body that has sunk by a rounding error meets the next piece of its floor by a cut.
fn planes_of(
    pieces: &Difference<'_>,
    nearest: &Nearest,
    slack: f64,
) -> (SmallVec<[Plane; 2]>, f64) {
    let plane_of = |normal: DVec3| Plane {
        normal: -normal,
        runs_on: u16::MAX,
    };
    let mut planes = SmallVec::<[Plane; 2]>::new();
    let mut clearance = 0.0;
    if pieces.radius <= slack {
        clearance =
            pieces.for_each_exit(slack.max(pieces.depth_tolerance() - nearest.gap), |exit| {
                if planes
                    .iter()
                    .all(|known| known.normal.distance_squared(-exit.normal) > SAME_FACE)
                {
                    planes.push(plane_of(exit.normal));
                }
                planes.len() < MOST_PLANES
            });
    }
    if planes.is_empty() {
        return (smallvec::smallvec![plane_of(nearest.normal)], 0.0);
    }
    if planes.len() == 1 {
        return (planes, clearance);
    }
    for index in 0..planes.len() {
        let normal = planes[index].normal;
        let stays_behind = |way: DVec3, other: &Plane| {
            let sine = other.normal.cross(normal).length();
            sine * sine <= SAME_FACE || way.dot(other.normal) < -LEAST_TURN_FROM_AN_EDGE * sine
        };
        let runs_on =
            ways_around(normal).map(|way| planes.iter().all(|other| stays_behind(way, other)));
        planes[index].runs_on = runs_on
            .enumerate()
            .map(|(bit, runs_on)| u16::from(runs_on) << bit)
            .sum();
    }
    (planes, clearance)
}

fn ways_around(normal: DVec3) -> impl Iterator<Item = DVec3> {
    let (u, v) = normal.any_orthonormal_pair();
    let by_30_degrees = DVec2::new(0.75_f64.sqrt(), 0.5);
    let turns = std::iter::successors(Some(DVec2::X), move |turn| {
        Some(by_30_degrees.rotate(*turn))
    });
    turns.take(WAYS).map(move |turn| u * turn.x + v * turn.y)
}
