//! The shortest move that takes a shape out of all pieces of others at once.
//!
//! The moves that leave two pieces overlapping form a convex set, their difference. The search starts
//! from no move. While the shortest move that is clear of the known differences is blocked, it learns
//! the difference of a blocking pair. An edge that is a cut lies in the next piece, and so never wins.

use glam::DVec2;
use smallvec::SmallVec;

use super::frontier::Frontier;
use super::pair::{Pair, STOP};
use crate::plane::convex::HalfPlane;

/// After so much [work](Frontier::work), the search settles for a way out that may not be the shortest.
const BUDGET: usize = 100_000;
/// Testing a pair of pieces counts as so much.
const WORK_OF_A_PAIR: usize = 16;
/// The deepest of this many blocking pairs is the one to get clear of next.
const BLOCKERS_COMPARED: usize = 12;
/// An overlap of this share of the scale is rounding. It is about a dozen times the error of one
/// length, since a move is made by crossing several lines.
const SLACK: f64 = 1e-13;
/// Points and segments keep this share of the scale clear, or they could escape into a cut. It is a
/// hundred times the slack, and still far below what `f32` can show.
pub(super) const SKIN: f64 = 1e-11;

/// The move of `b`, the same shape in all `pairs`, after which it overlaps no `a`.
///
/// With `skin_for_all`, it does not touch one either, so the way out of a mere touch has a direction.
pub(crate) fn shortest_escape(pairs: &[Pair<'_>], skin_for_all: bool) -> DVec2 {
    let mut search = Search {
        pairs,
        scale: pairs.iter().map(|pair| pair.scale).fold(0.0, f64::max),
        skin_for_all,
        tested: 0,
        blocker: Blocker::default(),
    };
    search
        .nearest_clear()
        .unwrap_or_else(|| search.by_directions())
}

struct Search<'a> {
    pairs: &'a [Pair<'a>],
    scale: f64,
    skin_for_all: bool,
    tested: usize,
    blocker: Blocker,
}

/// The moves that leave the last blocking pair overlapping: those within `radius` of a polygon.
#[derive(Default)]
struct Blocker {
    /// Each corner, and the edge that leaves it.
    edges: SmallVec<[[DVec2; 2]; 32]>,
    radius: f64,
    /// The shortest way out of them, from the move that was blocked.
    normal: DVec2,
}

impl Blocker {
    /// Half-planes of moves that are clear of it.
    fn exits(&self) -> impl Iterator<Item = HalfPlane> {
        let normals = (self.edges.iter())
            .filter_map(|&[start, vector]| Some((start, -vector.try_normalize()?.perp())));
        let furthest = |normal: DVec2| {
            let corners = self.edges.iter().map(|edge| edge[0]);
            Some((
                corners.max_by(|a, b| normal.dot(*a).total_cmp(&normal.dot(*b)))?,
                normal,
            ))
        };
        // A segment has ends to get round, and a circle no edges at all.
        let around = [
            self.normal,
            self.normal.perp(),
            -self.normal,
            -self.normal.perp(),
        ];
        normals
            .chain(around.into_iter().filter_map(furthest))
            .map(|(corner, normal)| HalfPlane {
                normal,
                offset: normal.dot(corner) + self.radius,
            })
    }
}

impl Search<'_> {
    /// Whether `motion` leaves pieces overlapping. If so, `blocker` gets one pair.
    fn is_blocked(&mut self, motion: DVec2) -> bool {
        let skin = SKIN * self.scale;
        let mut deepest = 0.0;
        let mut blockers = 0;
        for pair in self.pairs {
            pair.with_b_moved(motion).for_each_near(skin, |pieces| {
                self.tested += 1;
                let has_skin = self.skin_for_all || pieces.a.is_thin() || pieces.b.is_thin();
                let margin = if has_skin { skin } else { 0.0 };
                let nearest = pieces.difference.nearest();
                let depth = margin - nearest.gap - SLACK * self.scale;
                blockers += usize::from(depth > 0.0);
                if depth > deepest {
                    deepest = depth;
                    self.blocker.radius =
                        f64::from(pieces.a.radius) + f64::from(pieces.b.radius) + margin;
                    self.blocker.normal = nearest.normal;
                    self.blocker.edges.clear();
                    (pieces.difference).for_each_corner(|corner, edge| {
                        self.blocker.edges.push([corner + motion, edge])
                    });
                }
                if blockers < BLOCKERS_COMPARED {
                    skin
                } else {
                    STOP
                }
            });
        }
        blockers > 0
    }

    /// Always tries the shortest move that is not yet known to be blocked, so the first that is clear
    /// is the shortest. It gives up past the budget.
    fn nearest_clear(&mut self) -> Option<DVec2> {
        Frontier::with_empty(0.5 * SLACK * self.scale, |frontier| {
            let mut motion = DVec2::ZERO;
            while self.is_blocked(motion) {
                let budget = BUDGET.checked_sub(WORK_OF_A_PAIR * self.tested)?;
                frontier.add(&self.blocker.edges, self.blocker.radius, budget);
                motion = frontier.take_nearest(budget)?;
            }
            Some(motion)
        })
    }

    /// Goes straight out in twelve directions, and then square to the best surface found so far.
    fn by_directions(&mut self) -> DVec2 {
        const DIRECTIONS: usize = 12;
        const REFINEMENTS: usize = 3;
        /// No shape is wider than twice the scale, so a move of this many is surely clear.
        const LONGEST_ESCAPE: f64 = 4.0;
        let turn_by_30_degrees = DVec2::new(0.75_f64.sqrt(), 0.5);
        let mut best_distance = f64::INFINITY;
        let mut best_direction = DVec2::X;
        let mut best_normal = DVec2::X;
        let mut direction = DVec2::X;
        for attempt in 1..=DIRECTIONS + REFINEMENTS {
            if let Some((distance, normal)) = self.straight_out(direction, best_distance) {
                best_distance = distance;
                best_direction = direction;
                best_normal = normal;
            }
            direction = if attempt < DIRECTIONS {
                turn_by_30_degrees.rotate(direction)
            } else {
                best_normal
            };
        }
        best_direction * best_distance.min(LONGEST_ESCAPE * self.scale)
    }

    /// A distance below `limit` at which the shape comes clear, and the normal of the surface there.
    fn straight_out(&mut self, direction: DVec2, limit: f64) -> Option<(f64, DVec2)> {
        const STEPS_BEFORE_LEAPS: usize = 4;
        const MOST_STEPS: usize = 256;
        let mut at = 0.0;
        let mut normal = direction;
        // The least distance at which a leap has found it clear.
        let mut clear = f64::INFINITY;
        for step in 0..MOST_STEPS {
            // Piece by piece could take very long, so leap ahead as long as that lands inside.
            let leap = (at * 1.5_f64).min(f64::midpoint(at, clear));
            let leaps = step >= STEPS_BEFORE_LEAPS && leap > at;
            if !(leaps && self.is_blocked(direction * leap)) {
                clear = if leaps { leap } else { clear };
                if !self.is_blocked(direction * at) {
                    return Some((at, normal));
                }
            }
            let ahead = self
                .blocker
                .exits()
                .filter(|exit| exit.normal.dot(direction) > 0.0);
            let leaving = ahead.map(|exit| (exit.offset / exit.normal.dot(direction), exit.normal));
            (at, normal) = leaving
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|exit| exit.0 < limit)?;
        }
        (clear < limit).then_some((clear, normal))
    }
}
