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
use crate::dimension::{Wide, WideOps};
use crate::{Dimension, Placement};

/// How often one move may meet a new piece. Then it stops short.
pub(super) const MOST_LEGS: usize = 1024;
/// Two normals with a greater cosine than this, 2.5° apart, are reported as one surface.
pub(super) const SAME_SURFACE: f64 = 0.999;

/// A motion that is within this angle of straight down, in radians, is a mere fall.
const LEAST_STEERING: f64 = 1e-9;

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

/// Which planes of a touch count.
#[derive(Clone, Copy, PartialEq)]
enum Planes {
    /// Those along which it could slide on. The others lie within further pieces.
    Open,
    All,
}

/// The slides that have been tried.
struct Choice<W> {
    best: Option<((Kind, f64), Course<W>)>,
    /// Those along one surface that were vetoed, and those along a crease.
    vetoed: SmallVec<[(Surface<W>, W); 3]>,
    vetoed_creases: SmallVec<[W; 3]>,
}

/// What a slide runs along, from the best to the worst. A floor comes before a wall, or a ledge could not be walked
/// onto from its very edge.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kind {
    Floor,
    FloorAndWall,
    Wall,
    TwoWalls,
    /// The higher of two floors can always be followed, unless something else is in the way.
    TwoFloors,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Mover<'_, S, D, P> {
    pub(super) fn course(&self, wanted: Wide<S>, slopes: &Slopes<Wide<S>>) -> Course<Wide<S>> {
        let blocking = self.surfaces_against(wanted);
        if blocking.is_empty() {
            return Course {
                motion: wanted,
                surfaces: blocking,
            };
        }
        let mut choice = self.choose(wanted, slopes, &blocking, Planes::Open);
        // A face can be so narrow, or so hemmed in by a wall, that it was not found to be open.
        let is_poor = choice
            .best
            .as_ref()
            .is_none_or(|((kind, _), _)| *kind == Kind::TwoFloors);
        if D > 2
            && is_poor
            && self
                .touches
                .iter()
                .any(|found| found.touch.planes.len() > 1)
        {
            choice = self.choose(
                wanted,
                slopes,
                &self.planes_against(wanted, Planes::All),
                Planes::All,
            );
        }
        match choice
            .best
            .take()
            .filter(|(_, course)| course.motion != WideOps::ZERO)
        {
            Some(((Kind::TwoFloors, _), mut course)) => {
                for &(_, slide) in &choice.vetoed {
                    add_distinct(&mut course.surfaces, self.surfaces_against(slide));
                }
                course
            }
            Some((_, course)) => course,
            None => self.in_corner(wanted, slopes, blocking, &choice.vetoed_creases),
        }
    }

    fn choose(
        &self,
        wanted: Wide<S>,
        slopes: &Slopes<Wide<S>>,
        blocking: &[Surface<Wide<S>>],
        planes: Planes,
    ) -> Choice<Wide<S>> {
        let mut best = None;
        // Takes a slide if it is better, and says whether it was vetoed.
        let mut offer = |motion: Wide<S>, surfaces: &[Surface<Wide<S>>]| {
            let floors = surfaces
                .iter()
                .filter(|surface| slopes.slope(surface.normal) == Slope::Floor);
            let kind = match (surfaces.len(), floors.count()) {
                (1, 1) => Kind::Floor,
                (1, _) => Kind::Wall,
                (_, 0) => Kind::TwoWalls,
                (_, 1) => Kind::FloorAndWall,
                _ => Kind::TwoFloors,
            };
            let rank = (kind, (motion - wanted).dot(motion - wanted));
            if best.as_ref().is_some_and(|(least, _)| rank >= *least) {
                return false;
            }
            let is_vetoed = motion
                .try_normalize()
                .is_some_and(|way| self.is_blocked(way));
            if !is_vetoed {
                let surfaces = SmallVec::from_slice(surfaces);
                best = Some((rank, Course { motion, surfaces }));
            }
            is_vetoed
        };

        let slides = blocking
            .iter()
            .map(|&surface| (surface, slopes.along(wanted, surface.normal)));
        let vetoed: SmallVec<[_; 3]> = slides
            .filter(|&(surface, slide)| offer(slide, &[surface]))
            .collect();
        let mut vetoed_creases = SmallVec::new();
        for &(surface, slide) in vetoed.iter().filter(|_| D > 2) {
            for other in self.planes_against(slide, planes) {
                let crease = slopes.along_crease(wanted, [surface.normal, other.normal]);
                vetoed_creases.extend(crease.filter(|&motion| offer(motion, &[surface, other])));
            }
        }
        Choice {
            best,
            vetoed,
            vetoed_creases,
        }
    }

    /// The course where no slide passes. It has the surfaces that block `wanted` and the slides along them, each once.
    fn in_corner(
        &self,
        wanted: Wide<S>,
        slopes: &Slopes<Wide<S>>,
        blocking: Surfaces<Wide<S>>,
        vetoed_creases: &[Wide<S>],
    ) -> Course<Wide<S>> {
        let mut surfaces = Surfaces::new();
        add_distinct(&mut surfaces, blocking);
        if let [only] = surfaces[..] {
            add_distinct(
                &mut surfaces,
                self.surfaces_against(slopes.along(wanted, only.normal)),
            );
        }
        for &slide in vetoed_creases {
            add_distinct(&mut surfaces, self.surfaces_against(slide));
        }
        // Steering into a corner of steep slopes must not hold it up.
        let fall = slopes.up * wanted.dot(slopes.up).min(0.0);
        let is_steep = surfaces
            .iter()
            .all(|surface| slopes.slope(surface.normal) != Slope::Floor);
        let is_steering = slopes.level(wanted).length() > LEAST_STEERING * wanted.length();
        let motion = if D > 2 && is_steep && is_steering {
            self.course(fall, slopes).motion
        } else {
            WideOps::ZERO
        };
        Course { motion, surfaces }
    }

    /// The surfaces into which `motion` leads, the deepest first.
    pub(super) fn surfaces_against(&self, motion: Wide<S>) -> Surfaces<Wide<S>> {
        self.planes_against(motion, Planes::Open)
    }

    fn planes_against(&self, motion: Wide<S>, which: Planes) -> Surfaces<Wide<S>> {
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
            if planes.iter().all(is_known) || !found.blocks(&self.probe, direction) {
                continue;
            }
            for plane in planes {
                let surface = Surface {
                    touch: index,
                    normal: plane.normal,
                };
                if which == Planes::All || planes.len() == 1 || self.is_open(plane) {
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
