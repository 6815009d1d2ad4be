//! The direction that a mover can take, given all the pieces that it touches.
//!
//! Each surface that blocks the wanted motion proposes a slide along itself, and every piece has a veto. In space,
//! a slide that is vetoed gives way to the crease between the two surfaces. Of the slides that pass, the one nearest to
//! what was wanted is taken; if none does, it is in a corner. That solves for all contacts at once, with no iteration.
//! A cut between two pieces never wins, since a slide along it leads into the other.

use jostle_narrow::Plane;
use smallvec::SmallVec;

use super::mover::Mover;
use super::slopes::{Slope, Slopes};
use crate::Dimension;
use crate::dimension::{Wide, WideOps};

/// How often one move may meet a new piece. Then it stops short.
pub(super) const MOST_LEGS: usize = 1024;
/// Two normals with a greater cosine than this, 2.5° apart, are reported as one surface.
pub(super) const SAME_SURFACE: f64 = 0.999;

/// A plane of one of a mover's touches.
#[derive(Clone, Copy)]
pub(super) struct Surface<W> {
    pub touch: usize,
    pub normal: W,
}

pub(super) type Surfaces<W> = SmallVec<[Surface<W>; 3]>;

pub(super) struct Course<W> {
    pub motion: W,
    /// The surfaces along which it slides, or all that hold it still.
    pub surfaces: Surfaces<W>,
}

/// The best of the slides so far.
struct Choice<'a, W> {
    wanted: W,
    slopes: &'a Slopes<W>,
    best: Option<((bool, usize, f64), Course<W>)>,
}

impl<W: WideOps> Choice<'_, W> {
    /// Takes the slide along `surfaces` if it is better, unless it `is_vetoed`. Says whether that was so.
    fn offer(
        &mut self,
        motion: W,
        surfaces: &[Surface<W>],
        is_vetoed: impl FnOnce(W) -> bool,
    ) -> bool {
        // A floor comes before a wall, or a ledge could not be walked onto from its very edge.
        let lacks_floor = surfaces
            .iter()
            .all(|surface| self.slopes.slope(surface.normal) != Slope::Floor);
        let lost = motion - self.wanted;
        let rank = (lacks_floor, surfaces.len(), lost.dot(lost));
        if self.best.as_ref().is_some_and(|(least, _)| rank >= *least) {
            return false;
        }
        let is_vetoed = motion.try_normalize().is_some_and(is_vetoed);
        if !is_vetoed {
            let surfaces = SmallVec::from_slice(surfaces);
            self.best = Some((rank, Course { motion, surfaces }));
        }
        is_vetoed
    }
}

impl<S: Dimension<D>, const D: usize> Mover<'_, S, D> {
    pub(super) fn course(&self, wanted: Wide<S>, slopes: &Slopes<Wide<S>>) -> Course<Wide<S>> {
        let blocking = self.surfaces_against(wanted);
        if blocking.is_empty() {
            return Course {
                motion: wanted,
                surfaces: blocking,
            };
        }
        let mut choice = Choice {
            wanted,
            slopes,
            best: None,
        };
        let mut vetoed = SmallVec::<[_; 3]>::new();
        for &surface in &blocking {
            let motion = slopes.along(wanted, surface.normal);
            if choice.offer(motion, &[surface], |way| self.is_blocked(way)) {
                vetoed.push((surface, motion));
            }
        }
        // The slides that were tried last before it came to a stop.
        let mut last_tries = SmallVec::<[_; 3]>::new();
        for &(surface, slide) in vetoed.iter().filter(|_| D > 2) {
            for other in self.surfaces_against(slide) {
                if let Some(motion) = slopes.along_crease(wanted, [surface.normal, other.normal])
                    && choice.offer(motion, &[surface, other], |way| self.is_blocked(way))
                {
                    last_tries.push(motion);
                }
            }
        }
        if let Some((_, course)) = choice
            .best
            .filter(|(_, course)| course.motion != WideOps::ZERO)
        {
            return course;
        }
        let mut corner = Surfaces::new();
        add_distinct(&mut corner, blocking);
        if let [only] = corner[..] {
            last_tries.push(slopes.along(wanted, only.normal));
        }
        for slide in last_tries {
            add_distinct(&mut corner, self.surfaces_against(slide));
        }
        Course {
            motion: WideOps::ZERO,
            surfaces: corner,
        }
    }

    /// The surfaces into which `motion` leads, the deepest first.
    pub(super) fn surfaces_against(&self, motion: Wide<S>) -> Surfaces<Wide<S>> {
        let mut surfaces = Surfaces::<Wide<S>>::new();
        if self.touches.is_empty() {
            return surfaces;
        }
        let Some(direction) = motion.try_normalize() else {
            return surfaces;
        };
        let mut hidden = None;
        for (index, found) in self.touches.iter().enumerate() {
            let planes = &found.touch.planes;
            let is_known =
                |plane: &Plane<Wide<S>>| surfaces.iter().any(|known| known.normal == plane.normal);
            if planes.iter().all(is_known)
                || !S::is_blocked_by(&self.probe, &found.touch, direction)
            {
                continue;
            }
            for plane in planes {
                let surface = Surface {
                    touch: index,
                    normal: plane.normal,
                };
                if planes.len() == 1 || self.is_open(plane) {
                    surfaces.push(surface);
                } else {
                    hidden.get_or_insert(surface);
                }
            }
        }
        // Where it is shut in on all sides no plane is open, but it is blocked all the same.
        if surfaces.is_empty() {
            surfaces.extend(hidden);
        }
        surfaces
    }

    /// Whether it could slide on along a plane at a corner. If not, that lies within another piece.
    fn is_open(&self, plane: &Plane<Wide<S>>) -> bool {
        S::ways_along(plane).any(|way| !self.is_blocked(way))
    }

    /// What keeps it from falling: a floor, or the flatter of two walls between which it is wedged.
    pub(super) fn support(&self, slopes: &Slopes<Wide<S>>) -> Option<Surface<Wide<S>>> {
        let below = self.surfaces_against(-slopes.up);
        let floor = (below.iter()).find(|surface| slopes.slope(surface.normal) == Slope::Floor);
        if floor.is_some()
            || below.is_empty()
            || self.course(-slopes.up, slopes).motion != WideOps::ZERO
        {
            return floor.copied();
        }
        let rise = |surface: &Surface<Wide<S>>| surface.normal.dot(slopes.up);
        below.into_iter().max_by(|a, b| rise(a).total_cmp(&rise(b)))
    }

    /// Moves by `motion`, and slides along whatever is in the way as if it were ice.
    pub(super) fn glide(&mut self, motion: Wide<S>) {
        let mut left = 1.0;
        for _ in 0..MOST_LEGS {
            let course = self.course(motion, &Slopes::SLIPPERY);
            let Some(share) = self.advance(course.motion * left) else {
                break;
            };
            left *= 1.0 - share;
        }
    }

    /// Moves by `motion` until something blocks it. Returns the share that is left.
    pub(super) fn go_straight(&mut self, motion: Wide<S>) -> f64 {
        let Some(direction) = motion.try_normalize() else {
            return 0.0;
        };
        let mut left = 1.0;
        for _ in 0..MOST_LEGS {
            if left == 0.0 || self.is_blocked(direction) {
                break;
            }
            left *= 1.0 - self.advance(motion * left).unwrap_or(1.0);
        }
        left
    }
}

fn add_distinct<W: WideOps>(corner: &mut Surfaces<W>, surfaces: Surfaces<W>) {
    for surface in surfaces {
        if corner
            .iter()
            .all(|known| known.normal.dot(surface.normal) <= SAME_SURFACE)
        {
            corner.push(surface);
        }
    }
}
