//! The direction that a mover can take, given all the pieces that it touches.
//!
//! Each surface that blocks the wanted motion proposes a slide along itself, and every piece has a veto.
//! Of the slides that pass, the one nearest to what was wanted is taken; if none does, it is in a
//! corner. In the plane that solves for all contacts at once, exactly and with no iteration. A cut
//! between two pieces never wins, since a slide along it leads into the other.

use glam::DVec2;
use jostle_narrow::Plane;
use smallvec::SmallVec;

use super::mover::Mover;
use super::slopes::{Slope, Slopes};

/// How often one move may meet a new piece. Then it stops short.
pub(super) const MOST_LEGS: usize = 1024;
/// Two normals with a greater cosine than this, 2.5° apart, are reported as one surface.
const SAME_SURFACE: f64 = 0.999;

/// A plane of one of a mover's touches.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub touch: usize,
    pub normal: DVec2,
}

pub(super) struct Course {
    pub motion: DVec2,
    /// The surface along which it slides, or all that hold it still.
    pub surfaces: SmallVec<[Surface; 3]>,
}

impl Mover<'_> {
    pub(super) fn course(&self, wanted: DVec2, slopes: &Slopes) -> Course {
        let blocking = self.surfaces_against(wanted);
        if blocking.is_empty() {
            return Course {
                motion: wanted,
                surfaces: blocking,
            };
        }
        // A floor comes before a wall, or a ledge could not be walked onto from its very edge.
        let mut best: Option<((bool, f64), DVec2, Surface)> = None;
        for &surface in &blocking {
            let motion = slopes.along(wanted, surface.normal);
            let is_wall = slopes.slope(surface.normal) != Slope::Floor;
            let rank = (is_wall, motion.distance_squared(wanted));
            if best.is_none_or(|(least, ..)| rank < least)
                && !motion
                    .try_normalize()
                    .is_some_and(|way| self.is_blocked(way))
            {
                best = Some((rank, motion, surface));
            }
        }
        match best {
            Some((_, motion, surface)) if motion != DVec2::ZERO => Course {
                motion,
                surfaces: smallvec::smallvec![surface],
            },
            _ => Course {
                motion: DVec2::ZERO,
                surfaces: self.corner(blocking, wanted, slopes),
            },
        }
    }

    /// The surfaces that block `wanted`, and those that block the slides along them, each once.
    fn corner(
        &self,
        blocking: SmallVec<[Surface; 3]>,
        wanted: DVec2,
        slopes: &Slopes,
    ) -> SmallVec<[Surface; 3]> {
        let mut corner = SmallVec::<[Surface; 3]>::new();
        let add = |corner: &mut SmallVec<[Surface; 3]>, surface: Surface| {
            if !corner
                .iter()
                .any(|known| known.normal.dot(surface.normal) > SAME_SURFACE)
            {
                corner.push(surface);
            }
        };
        for surface in blocking {
            add(&mut corner, surface);
        }
        if let [only] = corner[..] {
            for surface in self.surfaces_against(slopes.along(wanted, only.normal)) {
                add(&mut corner, surface);
            }
        }
        corner
    }

    /// The surfaces into which `motion` leads, the deepest first.
    fn surfaces_against(&self, motion: DVec2) -> SmallVec<[Surface; 3]> {
        let mut surfaces = SmallVec::<[Surface; 3]>::new();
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
                |plane: &Plane| surfaces.iter().any(|known| known.normal == plane.normal);
            if planes.iter().all(is_known) || !self.probe.is_blocked_by(&found.touch, direction) {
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
    fn is_open(&self, plane: &Plane) -> bool {
        let tangent = plane.normal.perp();
        let ways = plane.runs_on.into_iter().zip([tangent, -tangent]);
        ways.into_iter()
            .any(|(runs_on, way)| runs_on && !self.is_blocked(way))
    }

    /// What keeps it from falling: a floor, or the flatter of two walls between which it is wedged.
    pub(super) fn support(&self, slopes: &Slopes) -> Option<Surface> {
        let below = self.surfaces_against(-slopes.up);
        let floor = (below.iter()).find(|surface| slopes.slope(surface.normal) == Slope::Floor);
        let slips = |surface: &Surface| {
            let way = slopes.along(-slopes.up, surface.normal).try_normalize();
            way.is_some_and(|way| !self.is_blocked(way))
        };
        if floor.is_some() || below.iter().any(slips) {
            return floor.copied();
        }
        let rise = |surface: &Surface| surface.normal.dot(slopes.up);
        below.into_iter().max_by(|a, b| rise(a).total_cmp(&rise(b)))
    }

    /// Moves by `motion`, and slides along whatever is in the way as if it were ice.
    pub(super) fn glide(&mut self, motion: DVec2) {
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
    pub(super) fn go_straight(&mut self, motion: DVec2) -> f64 {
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
