//! A body on its way, and the pieces that it touches.
//!
//! There is no margin of some fixed width around it. It comes to rest touching a surface, and may cut
//! into one by its *slack*, which is what rounding to `f32` can explain. So it works at any scale, and
//! does not catch on seams. Within a move its position is kept in `f64`.

use jostle_narrow::{hit_at, sinking};
use smallvec::SmallVec;

use super::obstacles::{Obstacle, Obstacles, OneWay};
use crate::coordinates::{MOST_PERIODS, Region};
use crate::dimension::{FINENESS_OF_F64, PointOps, PoseOps, VectorOps, Wide, WideOps};
use crate::{BodyHit, BodyId, Dimension, Geometry, Placement};

/// The slack is at most this share of the body's thickness, so that no wall is ever forgiven whole.
const SLACK_OF_THICKNESS: f64 = 1.0 / 16.0;
/// A body without thickness gets a skin of this share of the coordinates around it: 2⁻³⁸, which is far
/// above the rounding of `f64` and far below that of `f32`.
const SKIN: f64 = 1.0 / (1_u64 << 38) as f64;
const SLACK_OF_SKIN: f64 = 1.0 / 8.0;
/// A one-way body blocks where the cosine between its normal and its solid side is above this. That
/// is within 84°, so that the ends of a platform, at 90°, never do.
pub(super) const LEAST_FACING: f64 = 0.1;

pub(super) type Probe<'a, S> = jostle_narrow::Probe<'a, S, <S as Geometry>::Pose, Wide<S>>;
type Touch<'a, S> = jostle_narrow::Touch<'a, S, <S as Geometry>::Pose, Wide<S>>;

#[derive(Clone)]
pub(super) struct BodyTouch<'a, S: Dimension<D>, const D: usize> {
    pub id: BodyId,
    /// That of its [`Obstacle`].
    pub remainder: Wide<S>,
    pub touch: Touch<'a, S>,
}

#[derive(Clone)]
pub(super) struct Mover<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub obstacles: Obstacles<'a, S, D, P>,
    pub probe: Probe<'a, S>,
    /// Its box where it set out.
    bounds: Region<Wide<S>>,
    thickness: f64,

    /// The pieces that can block it where it now is, the deepest first.
    pub touches: SmallVec<[BodyTouch<'a, S, D>; 3]>,
    /// The pieces of one-way bodies that it is part of the way through.
    pub passing: Vec<BodyTouch<'a, S, D>>,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Mover<'a, S, D, P> {
    /// The body of `obstacles` at `pose`. It feels nothing until it is [placed](Self::place).
    pub(super) fn new(obstacles: Obstacles<'a, S, D, P>, pose: &'a S::Pose) -> Self {
        let shape = obstacles.own_shape();
        let bounds = Region::around::<S, D>((shape, pose));
        Self {
            obstacles,
            probe: Probe {
                shape,
                pose,
                offset: WideOps::ZERO,
                skin: 0.0,
                slack: 0.0,
            },
            bounds,
            thickness: S::thickness(shape),
            touches: SmallVec::new(),
            passing: Vec::new(),
        }
    }

    /// If it is too thin to have a slack, gives it a skin that `f32` cannot show, for a way of up to
    /// `reach`. The caller must then keep its position in `f64`.
    pub(super) fn wrap_in_hidden_skin(&mut self, reach: f64) {
        if self.thickness * SLACK_OF_THICKNESS > self.rounding_within(reach) {
            return;
        }
        let region = self.region().grown(reach);
        let mut magnitude = region.magnitude().max(self.least_magnitude(reach));
        self.obstacles.for_each_in(region, |other| {
            let bounds = other.shape.bounds_at(&other.pose);
            // What else a chart offers depends on earlier calls.
            if bounds.intersects(&region.rounded_outward()) {
                magnitude = magnitude.max(Region::<Wide<S>>::of(&bounds).magnitude());
            }
        });
        // A power of two, so that it seldom changes from one move to the next.
        let skin = SKIN * libm::exp2(f64::from(libm::frexp(magnitude).1));
        if self.thickness < 2.0 * skin {
            self.set_skin(skin);
        }
    }

    /// If rounding its position could take it across a wall, gives it a skin that outlasts the rounding.
    pub(super) fn wrap_in_lasting_skin(&mut self, reach: f64) {
        let rounding = self.rounding_within(reach);
        if self.thickness < rounding {
            self.set_skin(rounding);
        }
    }

    fn set_skin(&mut self, skin: f64) {
        // Where positions are coarser than the period, a skin must not reach around the world.
        let period = self.obstacles.bodies.store().period();
        self.probe.skin = skin.min(0.25 * f64::from(period.direct_reach()));
    }

    /// How far it can be off through rounding, twice over, anywhere within `reach`.
    fn rounding_within(&self, reach: f64) -> f64 {
        let magnitude = (self.region().magnitude()).max(self.position().largest_magnitude());
        2.0 * sinking(
            magnitude.max(self.least_magnitude(reach)) + reach,
            self.bounds.size().largest_magnitude(),
        )
    }

    /// The size of the coordinates by which rounding is judged within `reach`, where its own are smaller. They are in a
    /// wide world's site, and just past a border. But the shapes around were rounded all the same, and so is a position.
    #[inline]
    fn least_magnitude(&self, reach: f64) -> f64 {
        /// The seams between shapes that reach up to so many times its size are forgiven.
        const SIZES_OF_A_SHAPE: f64 = 256.0;
        let site = self.obstacles.site;
        let period = self.obstacles.bodies.store().period();
        let size = self.bounds.size().largest_magnitude();
        let mut magnitude = 0.0;
        if period.wraps() {
            let around = self
                .region()
                .union(Region::at(self.position()))
                .grown(reach + size);
            magnitude = period.longest_below(site.relative(around).moved(site.anchor));
        }
        if P::IS_WIDE {
            let furthest = site.anchor.largest_magnitude().max(magnitude);
            magnitude = (SIZES_OF_A_SHAPE * size)
                .max(FINENESS_OF_F64 * furthest)
                .min(f32::MAX.into());
        }
        magnitude
    }

    /// Whether it is so thin that rounding its position could be more than its slack forgives.
    pub(super) fn is_fragile(&self) -> bool {
        self.probe.skin > 0.0 || self.probe.slack < self.rounding_within(0.0)
    }

    pub(super) fn position(&self) -> Wide<S> {
        self.probe.pose.origin().widened() + self.probe.offset
    }

    /// The position that users get to see.
    pub(super) fn rounded_position(&self) -> P::Point {
        if P::IS_WIDE {
            return self.obstacles.site.point_at::<P>(self.position());
        }
        // On a wall at 0, `f32` is fine enough to show the skin.
        let grid = 16.0 * self.probe.skin;
        let hides_skin = |at: f64| if at.abs() < grid { 0.0 } else { at };
        P::Point::from_wide(self.position().map(hides_skin))
    }

    pub(super) fn region(&self) -> Region<Wide<S>> {
        self.bounds.moved(self.probe.offset)
    }

    /// Whether an overlap is more than a rounding error or a change of skin can explain.
    pub(super) fn is_deep(&self, gap: f64) -> bool {
        -gap > (2.0 * self.probe.slack).max(0.99 * self.probe.skin)
    }

    /// Puts it at `offset` from where it set out, whatever lies between.
    pub(super) fn place(&mut self, offset: Wide<S>) {
        self.probe.offset = offset;
        self.probe.slack = if self.probe.skin > 0.0 {
            self.probe.skin * SLACK_OF_SKIN
        } else {
            (self.rounding_within(0.0)).min(self.thickness * SLACK_OF_THICKNESS)
        };
        self.touches.clear();
        self.passing.clear();
        let obstacles = self.obstacles;
        let probe = self.probe;
        let mut touches_one_way = false;
        obstacles.for_each_in(self.reach(), |obstacle| {
            let &Obstacle { id, remainder, .. } = obstacle;
            let solid_side = obstacles.solid_side(id);
            S::for_each_touch(
                &seen_from(probe, remainder),
                obstacle.posed(),
                |mut touch| {
                    if let Some(side) = solid_side {
                        if self.is_deep(touch.gap) || obstacles.one_way == OneWay::LetThrough {
                            return self.passing.push(BodyTouch {
                                id,
                                remainder,
                                touch,
                            });
                        }
                        touches_one_way = true;
                        (touch.planes).retain(|plane| plane.normal.dot(side) > LEAST_FACING);
                    }
                    if !touch.planes.is_empty() {
                        self.touches.push(BodyTouch {
                            id,
                            remainder,
                            touch,
                        });
                    }
                },
            );
        });
        if touches_one_way && !self.passing.is_empty() {
            let passing = &self.passing;
            self.touches.retain(|found| {
                !obstacles.is_one_way(found.id) || !is_covered(&probe, found, passing)
            });
        }
        // The order in which the trees offer bodies depends on how they were built.
        (self.touches).sort_by(|a, b| a.touch.gap.total_cmp(&b.touch.gap).then(a.id.cmp(&b.id)));
        self.passing.sort_by_key(|found| found.id);
    }

    /// The box in which lies all that it can touch.
    fn reach(&self) -> Region<Wide<S>> {
        self.region().grown(self.probe.slack + self.probe.skin)
    }

    /// Whether one of the pieces that it touches forbids a direction, given as a unit vector.
    pub(super) fn is_blocked(&self, direction: Wide<S>) -> bool {
        (self.touches.iter()).any(|found| found.blocks(&self.probe, direction))
    }

    /// The share of `motion` after which it meets a piece that it does not touch yet.
    pub(super) fn first_meeting(&self, motion: Wide<S>) -> Option<f64> {
        let obstacles = &self.obstacles;
        // A slide up a steep floor can be longer than any search reaches. Its leg then ends early.
        let periods = obstacles.bodies.store().period().periods_in(motion);
        let mut first = (periods > MOST_PERIODS).then(|| MOST_PERIODS / periods);
        obstacles.for_each_in_the_way(self.reach(), motion, |other| {
            if obstacles.one_way == OneWay::Hold || !obstacles.is_one_way(other.id) {
                let limit = first.unwrap_or(1.0);
                first = S::first_meeting(
                    &seen_from(self.probe, other.remainder),
                    motion,
                    limit,
                    other.posed(),
                )
                .or(first);
            }
            first.unwrap_or(1.0)
        });
        first
    }

    /// Goes along `motion`, which must not be blocked, as far as the next piece. If it meets one, returns
    /// the share that it made.
    pub(super) fn advance(&mut self, motion: Wide<S>) -> Option<f64> {
        if !motion.has_direction() {
            return None;
        }
        let share = self.first_meeting(motion).map(|share| share.min(1.0));
        self.place(self.probe.offset + motion * share.unwrap_or(1.0));
        share
    }

    /// The middle of one of the `touches`, in the site.
    pub(super) fn point_of(&self, touch: usize) -> Wide<S> {
        let points = self.touches[touch].points(&self.probe);
        points[1..]
            .iter()
            .fold(points[0], |sum, &point| sum + point)
            / points.len() as f64
    }

    /// One of the `touches` as users get it.
    pub(super) fn hit(
        &self,
        touch: usize,
        normal: Wide<S>,
        t: f64,
    ) -> BodyHit<S::Vector, P::Point> {
        // Adding zero takes the sign off a zero.
        let normal = S::Vector::narrowed(normal + 0.0);
        BodyHit {
            id: self.touches[touch].id,
            hit: hit_at(
                t as f32,
                self.obstacles.site.point_at::<P>(self.point_of(touch)),
                normal,
            ),
        }
    }
}

/// `probe`, moved so that it lies to an obstacle's rounded pose as it does to the true one.
#[inline(always)]
pub(super) fn seen_from<S: Geometry>(probe: Probe<'_, S>, remainder: Wide<S>) -> Probe<'_, S> {
    Probe {
        offset: probe.offset - remainder,
        ..probe
    }
}

impl<S: Dimension<D>, const D: usize> BodyTouch<'_, S, D> {
    /// Whether it forbids `probe` a direction, given as a unit vector.
    #[inline]
    pub(super) fn blocks(&self, probe: &Probe<'_, S>, direction: Wide<S>) -> bool {
        S::is_blocked_by(&seen_from(*probe, self.remainder), &self.touch, direction)
    }

    /// Its corners, in the site.
    fn points(&self, probe: &Probe<'_, S>) -> SmallVec<[Wide<S>; 4]> {
        let mut points = S::points_of(&seen_from(*probe, self.remainder), &self.touch);
        points.iter_mut().for_each(|point| *point += self.remainder);
        points
    }
}

/// Whether `found` lies on a cut between its piece and one of `others`, and so on no surface.
pub(super) fn is_covered<S: Dimension<D>, const D: usize>(
    probe: &Probe<'_, S>,
    found: &BodyTouch<'_, S, D>,
    others: &[BodyTouch<'_, S, D>],
) -> bool {
    let near = 2.0 * probe.slack + probe.skin + found.touch.gap.abs();
    let is_in_one = |point: Wide<S>| {
        (others.iter())
            .any(|other| S::distance_from_piece(&other.touch, point - other.remainder) <= near)
    };
    !others.is_empty() && found.points(probe).into_iter().all(is_in_one)
}
