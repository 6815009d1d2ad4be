//! The shortest move that takes a shape out of all pieces of others at once.
//!
//! A move is clear of a piece if it passes one of the planes of their difference. The search takes the shortest move
//! that passes the planes chosen so far. While a piece still blocks that, it tries each of that piece's planes in turn,
//! the nearest first. A cut never wins, since the move across it is blocked by the next piece.

use glam::DVec3;
use smallvec::SmallVec;

use super::half_spaces::{HalfSpace, nearest_in_all};
use super::pair::{Pair, STOP, Way};
use crate::space::convex::{Difference, Nearest};

/// After the depths of so many pairs of pieces, the search settles for a way out that may not be the shortest.
const BUDGET: usize = 1024;
/// The deepest of this many blocking pairs is the one to get clear of next.
const BLOCKERS_COMPARED: usize = 48;
/// So many planes of one piece are tried, and so many chosen at once.
const MOST_EXITS: usize = 12;
const MOST_PLANES: usize = 32;
/// A round piece has a plane in every direction. Those chosen are turned so often to suit the move that was found.
const REFINEMENTS: usize = 6;
/// An overlap of so many times the error of a depth is rounding, since a move is made by crossing several planes.
const SLACK: f64 = 4.0;
/// What has no volume keeps this share of the scale clear, or it could escape into a cut. That is far more than the
/// slack, and still below what `f32` can show.
pub(super) const SKIN: f64 = 1e-9;

/// Two pieces that overlap.
#[derive(Clone, Copy)]
pub(super) struct Blocker {
    pair: usize,
    pub numbers: [u32; 2],
    pub nearest: Nearest,
    slack: f64,
}

/// The move of `a`, the same shape in all `pairs`, after which it overlaps no `b`.
pub(crate) fn shortest_escape(pairs: &[Pair<'_>]) -> DVec3 {
    let has_cuts = pairs.len() > 1;
    let pairs: SmallVec<[Pair<'_>; 2]> = pairs
        .iter()
        .map(|pair| pair.with_skin(pair.skin_for_cuts(has_cuts)))
        .collect();
    escape_from(&pairs).0
}

/// The same for pairs that have their skins, with the first pieces that were in the way.
pub(super) fn escape_from(pairs: &[Pair<'_>]) -> (DVec3, Option<Blocker>) {
    let mut search = Search {
        pairs,
        work: 0,
        planes: SmallVec::new(),
        blockers: SmallVec::new(),
        best: None,
    };
    let Some(first) = search.deepest_blocker(DVec3::ZERO) else {
        return (DVec3::ZERO, None);
    };
    search.branch(DVec3::ZERO, &first);
    search.refine(first.slack - first.nearest.gap);
    let found = search.best.as_ref().map(|best| best.motion);
    let motion = match found {
        Some(motion) if search.work < BUDGET => motion,
        _ => search.by_directions(&first, found),
    };
    (motion, Some(first))
}

impl Pair<'_> {
    /// The skin that keeps a thin piece out of the cuts between solid ones, of its own or among `has_neighbors`.
    pub(super) fn skin_for_cuts(&self, has_neighbors: bool) -> f64 {
        let [a, b] = [self.a.thicknesses(), self.b.thicknesses()];
        let a_fits_in = a[0] == 0.0 && b[1] > 0.0 && (has_neighbors || self.b.whole.is_err());
        let b_fits_in = b[0] == 0.0 && a[1] > 0.0 && self.a.whole.is_err();
        if a_fits_in || b_fits_in {
            SKIN * self.scale()
        } else {
            0.0
        }
    }
}

struct Search<'a> {
    pairs: &'a [Pair<'a>],
    work: usize,
    /// The planes chosen so far, and whose they are.
    planes: SmallVec<[HalfSpace; 8]>,
    blockers: SmallVec<[Blocker; 8]>,
    best: Option<Best>,
}

struct Best {
    motion: DVec3,
    blockers: SmallVec<[Blocker; 8]>,
}

/// The moves that are clear of two pieces which, after `motion`, have this gap along this normal.
fn clear_of(normal: DVec3, gap: f64, motion: DVec3) -> HalfSpace {
    HalfSpace {
        normal: -normal,
        offset: -gap - normal.dot(motion),
    }
}

impl Search<'_> {
    fn shortest(&self) -> f64 {
        self.best
            .as_ref()
            .map_or(f64::INFINITY, |best| best.motion.length())
    }

    fn with_pieces<R>(
        &self,
        blocker: &Blocker,
        motion: DVec3,
        ask: impl FnOnce(&Difference<'_>) -> R,
    ) -> R {
        self.pairs[blocker.pair]
            .with_a_moved(motion)
            .with_pieces(blocker.numbers, ask)
    }

    fn deepest_blocker(&mut self, motion: DVec3) -> Option<Blocker> {
        let mut deepest = None::<Blocker>;
        let mut count = 0;
        for (index, pair) in self.pairs.iter().enumerate() {
            pair.with_a_moved(motion)
                .search(Way::Within, 0.0, &mut |pieces| {
                    let slack = SLACK * pieces.depth_tolerance();
                    let to_beat = deepest.map_or(-slack, |known| known.nearest.gap);
                    if let Some(nearest) = pieces
                        .nearest_within(to_beat)
                        .filter(|nearest| nearest.gap < -slack)
                    {
                        count += 1;
                        if nearest.gap < to_beat {
                            let numbers = [pieces.a.number, pieces.b.number];
                            deepest = Some(Blocker {
                                pair: index,
                                numbers,
                                nearest,
                                slack,
                            });
                        }
                    }
                    if count < BLOCKERS_COMPARED { 0.0 } else { STOP }
                });
        }
        self.work += count;
        deepest
    }

    /// Tries each way to get clear of what blocks `motion`.
    fn branch(&mut self, motion: DVec3, blocker: &Blocker) {
        let Nearest { normal, gap, .. } = blocker.nearest;
        self.try_plane(clear_of(normal, gap, motion), blocker);
        // No move that is clear of these pieces is shorter than their depth.
        let least = motion.length().max(-gap - motion.length());
        if self.shortest() <= least + blocker.slack || self.work >= BUDGET {
            return;
        }
        let mut exits = SmallVec::<[HalfSpace; MOST_EXITS]>::new();
        self.with_pieces(blocker, DVec3::ZERO, |pieces| {
            pieces.for_each_exit(self.shortest(), |exit| {
                let is_same = |other: DVec3| other.distance_squared(exit.normal) < 1e-14;
                if !is_same(normal) && !exits.iter().any(|known| is_same(-known.normal)) {
                    exits.push(clear_of(exit.normal, -exit.depth, DVec3::ZERO));
                }
                exits.len() < MOST_EXITS
            });
            // A round piece has too few faces to get round it by.
            let (u, v) = normal.any_orthonormal_pair();
            let sides = [u, v, -u, -v].into_iter().filter(|_| pieces.radius > 0.0);
            exits.extend(sides.map(|side| clear_of(side, pieces.gap_along(side), DVec3::ZERO)));
        });
        for exit in exits {
            self.try_plane(exit, blocker);
        }
    }

    fn try_plane(&mut self, plane: HalfSpace, blocker: &Blocker) {
        if self.planes.len() == MOST_PLANES {
            self.work = BUDGET;
        }
        if self.work < BUDGET {
            self.planes.push(plane);
            self.blockers.push(*blocker);
            self.follow_planes();
            self.planes.pop();
            self.blockers.pop();
        }
    }

    /// Goes on from the shortest move that passes the chosen planes, if that is shorter than the best.
    fn follow_planes(&mut self) {
        let tolerance = self
            .blockers
            .iter()
            .fold(f64::MAX, |least, blocker| least.min(0.25 * blocker.slack));
        let Some(motion) = nearest_in_all(&self.planes, tolerance) else {
            return;
        };
        if motion.length() >= self.shortest() - tolerance {
            return;
        }
        match self.deepest_blocker(motion) {
            Some(blocker) => self.branch(motion, &blocker),
            None => {
                self.best = Some(Best {
                    motion,
                    blockers: self.blockers.clone(),
                })
            }
        }
    }

    /// Takes the planes that touch the same pieces at the best move, for as long as that gives a shorter one.
    /// None is shorter than `least`.
    fn refine(&mut self, least: f64) {
        for _ in 0..REFINEMENTS {
            let Some(best) = self
                .best
                .as_ref()
                .filter(|best| best.motion.length() > least)
            else {
                return;
            };
            let motion = best.motion;
            let plane_of = |blocker: &Blocker| {
                let nearest = self.with_pieces(blocker, motion, |pieces| pieces.nearest());
                clear_of(nearest.normal, nearest.gap, motion)
            };
            self.planes = best.blockers.iter().map(plane_of).collect();
            self.blockers = best.blockers.clone();
            self.follow_planes();
            if self.shortest() == motion.length() {
                return;
            }
        }
    }

    /// Goes straight out along the axes of the obstacle, and then square to the best surface found so far.
    fn by_directions(&self, first: &Blocker, mut best: Option<DVec3>) -> DVec3 {
        const TURNS: usize = 3;
        let axes = self.pairs[first.pair].b.frame.rotation;
        let axes = [axes.y_axis, axes.x_axis, axes.z_axis];
        let mut directions = axes
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .chain([-first.nearest.normal]);
        let mut best_normal = None;
        for _ in 0..axes.len() * 2 + 1 + TURNS {
            let Some(direction) = directions.next().or_else(|| best_normal.take()) else {
                break;
            };
            let limit = best.map_or(f64::INFINITY, DVec3::length);
            if let Some((distance, normal)) =
                self.straight_out(direction, [-first.nearest.gap, limit])
            {
                best = Some(direction * distance);
                best_normal = Some(normal);
            }
        }
        best.unwrap_or_default()
    }

    /// A distance below `limit` at which the shape comes clear, and the normal of the surface there. It leaps further
    /// and further from `least`, and comes back from the first place that is clear.
    fn straight_out(&self, direction: DVec3, [least, limit]: [f64; 2]) -> Option<(f64, DVec3)> {
        let mut clear = least;
        while self.is_blocked(direction * clear) {
            if clear >= limit {
                return None;
            }
            clear = (1.5 * clear).min(limit);
        }
        let mut back = (clear, direction);
        for pair in self.pairs {
            pair.with_a_moved(direction * clear).search(
                Way::Along(-direction),
                back.0,
                &mut |pieces| {
                    if let Some(entry) = pieces.entry(-direction, back.0) {
                        back = (entry.t, -entry.normal);
                    }
                    back.0
                },
            );
        }
        let distance = (clear - back.0).max(least);
        (distance < limit).then_some((distance, back.1))
    }

    fn is_blocked(&self, motion: DVec3) -> bool {
        self.pairs.iter().any(|pair| {
            let mut is_blocked = false;
            pair.with_a_moved(motion)
                .search(Way::Within, 0.0, &mut |pieces| {
                    is_blocked = pieces.is_deeper_than(SLACK * pieces.depth_tolerance());
                    if is_blocked { STOP } else { 0.0 }
                });
            is_blocked
        })
    }
}
