//! The shortest move that takes a shape out of all pieces of others at once.
//!
//! The moves that leave two pieces overlapping form a convex set, so a move is clear of them if it
//! lies in one of the half-planes beyond that set's edges. The search starts from no move. While
//! the shortest move so far is blocked, it tries each half-plane of a blocking pair in addition. An
//! edge that is a cut leads into the next piece, and so never wins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::pair::{Pair, STOP};
use crate::plane::convex::HalfPlane;

/// After testing this many pairs of pieces, the search settles for a way out that may not be the shortest.
const BUDGET: usize = 2_000;
/// The deepest of this many blocking pairs is the one to get clear of next.
const BLOCKERS_COMPARED: usize = 12;
/// An overlap of this share of the scale is rounding. It is about a dozen times the error of one
/// length, since a move is made by crossing several lines.
const SLACK: f64 = 1e-13;
/// Points and segments keep this share of the scale clear, or they could escape into a cut. It is a
/// hundred times the slack, and still far below what `f32` can show.
pub(super) const SKIN: f64 = 1e-11;
/// Two borders within this angle, in radians, are parallel. Their normals err by about a thousandth of it.
const PARALLEL_BORDERS: f64 = 1e-12;

/// The move of `b`, the same shape in all `pairs`, after which it overlaps no `a`.
///
/// With `skin_for_all`, it does not touch one either, so the way out of a mere touch has a direction.
pub(crate) fn shortest_escape(pairs: &[Pair<'_>], skin_for_all: bool) -> DVec2 {
    let mut search = Search {
        pairs,
        scale: pairs.iter().map(|pair| pair.scale).fold(0.0, f64::max),
        skin_for_all,
        tested: 0,
        exits: Vec::new(),
        round_exits: Vec::new(),
    };
    let motion = search
        .best_first()
        .unwrap_or_else(|| search.by_directions());
    search.straightened(motion)
}

struct Search<'a> {
    pairs: &'a [Pair<'a>],
    scale: f64,
    skin_for_all: bool,
    tested: usize,
    /// The half-planes that are clear of the last blocking pair.
    exits: Vec<HalfPlane>,
    /// Those of all blocking pairs so far that had a round piece.
    round_exits: Vec<HalfPlane>,
}

/// The shortest move within a half-plane and those of all the attempts that led to it.
struct Attempt {
    motion: DVec2,
    half_plane: HalfPlane,
    parent: Option<usize>,
}

impl Search<'_> {
    /// Whether `motion` leaves pieces overlapping. If so, `exits` gets the ways out of one pair.
    fn is_blocked(&mut self, motion: DVec2) -> bool {
        let skin = SKIN * self.scale;
        let mut deepest = 0.0;
        let mut blockers = 0;
        let mut is_round = false;
        self.exits.clear();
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
                    is_round = pieces.a.radius + pieces.b.radius > 0.0;
                    self.exits.clear();
                    pieces
                        .difference
                        .for_each_exit(&nearest, |HalfPlane { normal, offset }| {
                            let offset = offset + margin + normal.dot(motion);
                            self.exits.push(HalfPlane { normal, offset });
                        });
                }
                if blockers < BLOCKERS_COMPARED {
                    skin
                } else {
                    STOP
                }
            });
        }
        if is_round {
            self.round_exits.extend_from_slice(&self.exits);
        }
        blockers > 0
    }

    /// Half-planes leave out the room around a rounded corner, so a way that passed one may be bent.
    /// Going straight to one of the surfaces that were met can then be shorter.
    fn straightened(&mut self, motion: DVec2) -> DVec2 {
        const MOST_TRIED: usize = 32;
        let slack = SLACK * self.scale;
        let mut exits = std::mem::take(&mut self.round_exits);
        exits.retain(|exit| exit.offset > 0.0 && exit.offset < motion.length() - slack);
        exits.sort_by(|a, b| b.offset.total_cmp(&a.offset));
        let mut straight: Vec<DVec2> = exits.iter().map(|exit| exit.normal * exit.offset).collect();
        straight.dedup_by(|a, b| a.abs_diff_eq(*b, slack));
        straight.truncate(MOST_TRIED);
        // They are sorted from long to short, so this finds the shortest that is clear.
        (straight
            .into_iter()
            .rfind(|&shorter| !self.is_blocked(shorter)))
        .unwrap_or(motion)
    }

    /// Branch and bound: always tries the shortest move that is not yet known to be blocked. So the
    /// first that is clear is the shortest. It gives up past the budget.
    fn best_first(&mut self) -> Option<DVec2> {
        let mut attempts = Vec::<Attempt>::new();
        let mut waiting = BinaryHeap::new();
        let mut motion = DVec2::ZERO;
        let mut parent = None;
        while self.is_blocked(motion) {
            for &half_plane in &self.exits {
                let chain = std::iter::successors(parent, |&index: &usize| attempts[index].parent);
                let others = chain.map(|index| attempts[index].half_plane);
                if let Some(motion) = shortest_on(half_plane, others, SLACK * self.scale) {
                    // The bits of a length sort as it does.
                    waiting.push(Reverse((motion.length_squared().to_bits(), attempts.len())));
                    attempts.push(Attempt {
                        motion,
                        half_plane,
                        parent,
                    });
                }
            }
            let Reverse((_, next)) = waiting.pop().filter(|_| self.tested < BUDGET)?;
            motion = attempts[next].motion;
            parent = Some(next);
        }
        Some(motion)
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
                .exits
                .iter()
                .filter(|exit| exit.normal.dot(direction) > 0.0);
            let leaving = ahead.map(|exit| (exit.offset / exit.normal.dot(direction), exit.normal));
            (at, normal) = leaving
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|exit| exit.0 < limit)?;
        }
        (clear < limit).then_some((clear, normal))
    }
}

/// The shortest vector on the border of `half_plane` that lies in all `others`.
fn shortest_on(
    half_plane: HalfPlane,
    others: impl Iterator<Item = HalfPlane>,
    slack: f64,
) -> Option<DVec2> {
    // The border is `foot + tangent * s`, and each of the others bounds `s` from one side.
    let foot = half_plane.normal * half_plane.offset;
    let tangent = half_plane.normal.perp();
    let mut low = f64::MIN;
    let mut high = f64::MAX;
    for other in others {
        let rate = other.normal.dot(tangent);
        let missing = other.offset - other.normal.dot(foot) - 0.5 * slack;
        if rate > PARALLEL_BORDERS {
            low = low.max(missing / rate);
        } else if rate < -PARALLEL_BORDERS {
            high = high.min(missing / rate);
        } else if missing > 0.0 {
            return None;
        }
    }
    (low <= high).then(|| foot + tangent * 0.0_f64.clamp(low, high))
}
