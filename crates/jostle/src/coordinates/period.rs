//! How a world wraps around, and the way from one position to the images of another.

use jostle_boxes::{ROUNDER_F64, two_sum};
use jostle_broad::balls::{Space, nearest_offset};

use super::offset::{Images, Offset};
use super::region::Region;
use super::shifts::Shifts;
use crate::dimension::{PointOps, VectorOps, WideOps};

/// A query or a move reaches so many periods far. A ray that meets nothing would else never end.
pub(crate) const MOST_PERIODS: f64 = 16.0;
/// Far more than the rounding of a few sums in `f64`, as a share of a period.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Period<W> {
    /// Zero where an axis is open, so that no shift moves anything along it. The same goes for the inverses.
    lengths: W,
    inverses: W,
    greatest_inverse: f64,
    wraps: bool,
    /// A little under half of the shortest. A way that is no longer on any axis leads to the nearest image.
    direct_reach: f32,
    singles: [SinglePeriod; 3],
}

/// That of one axis, for a world in `f32`. It is all zeros if the axis is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SinglePeriod {
    /// The upper and the lower twelve bits of its length.
    pub halves: [f32; 2],
    pub inverse: f32,
}

impl<W: WideOps> Default for Period<W> {
    fn default() -> Self {
        Self::new(W::ZERO)
    }
}

impl<W: WideOps> Period<W> {
    /// A length of zero leaves its axis open.
    pub(crate) fn new(lengths: W) -> Self {
        let inverses = lengths.map(|length| if length > 0.0 { length.recip() } else { 0.0 });
        let greatest_inverse = inverses.largest_magnitude();
        let single = |axis: usize| {
            let length = lengths.in_lanes()[axis];
            let high = f32::from_bits(length.to_bits() & !0xfff);
            SinglePeriod {
                halves: [high, length - high],
                inverse: inverses.in_lanes()[axis],
            }
        };
        Self {
            singles: std::array::from_fn(single),
            lengths,
            inverses,
            greatest_inverse,
            wraps: lengths != W::ZERO,
            direct_reach: (0.499 / greatest_inverse) as f32,
        }
    }

    #[inline(always)]
    pub(crate) fn wraps(&self) -> bool {
        self.wraps
    }

    #[inline(always)]
    pub(crate) fn direct_reach(&self) -> f32 {
        self.direct_reach
    }

    /// They are zero where an axis is open.
    #[inline(always)]
    pub(crate) fn lengths(&self) -> W {
        self.lengths
    }

    #[inline(always)]
    pub(crate) fn in_single(&self, axis: usize) -> SinglePeriod {
        self.singles[axis]
    }

    /// They are zero where an axis is open.
    #[inline(always)]
    pub(crate) fn inverses(&self) -> W {
        self.inverses
    }

    /// It is infinite if the axis is open.
    #[inline(always)]
    pub(crate) fn along(&self, axis: usize) -> f64 {
        if self.lengths[axis] > 0.0 {
            self.lengths[axis]
        } else {
            f64::INFINITY
        }
    }

    /// The same for the searches among balls.
    pub(crate) fn space<const D: usize>(&self) -> Space<D> {
        Space {
            periods: std::array::from_fn(|axis| self.along(axis)),
        }
    }

    /// How many periods long `way` is, on the axis where that is most.
    #[inline(always)]
    pub(crate) fn periods_in(&self, way: W) -> f64 {
        (0..W::AXES).fold(0.0, |most, axis| {
            let periods = way[axis].abs() * self.inverses[axis];
            // An infinite way along an open axis gives NaN, which must lose.
            if periods > most { periods } else { most }
        })
    }

    /// The same for a length in any direction.
    #[inline(always)]
    pub(crate) fn periods_across(&self, length: f64) -> f64 {
        if self.wraps {
            length * self.greatest_inverse
        } else {
            0.0
        }
    }

    /// To the nearest image of `to`.
    #[inline(always)]
    pub(crate) fn offset(&self, from: W, to: W) -> Offset<W> {
        let straight = Offset::between(from, to);
        if self.wraps && self.periods_in(straight.rounded) > 0.5 - ROUNDING {
            return self.offset_across_the_border(from, to);
        }
        straight
    }

    #[inline(never)]
    fn offset_across_the_border(&self, from: W, to: W) -> Offset<W> {
        let mut terms = [[0.0; 2]; 3];
        for (axis, terms) in terms.iter_mut().enumerate().take(W::AXES) {
            *terms = nearest_offset(from[axis], to[axis], self.along(axis));
        }
        let [first, second] = [0, 1].map(|term| W::from_axes(|axis| terms[axis][term]));
        let (rounded, lost) = two_sum(first, second);
        Offset { rounded, lost }
    }

    /// The short way from `from` to `to`, rounded.
    #[inline(always)]
    pub(crate) fn displacement(&self, from: W, to: W) -> W {
        self.offset(from, to).rounded
    }

    /// The same between positions of either precision, in `f32`.
    #[inline(always)]
    pub(crate) fn way<V: VectorOps<Wide = W>, Q: PointOps<V>>(&self, from: Q, to: Q) -> V {
        let straight = from.way_to(to);
        if self.wraps && straight.largest_magnitude() > self.direct_reach {
            return V::narrowed(self.displacement(from.to_wide(), to.to_wide()));
        }
        straight
    }

    /// The whole periods that come nearest to `way`. Past 2⁵¹ of them it is off.
    #[inline(always)]
    pub(crate) fn nearest_shift(&self, way: W) -> W {
        let periods = |axis: usize| {
            (way[axis].clamp(f64::MIN, f64::MAX) * self.inverses[axis] + ROUNDER_F64) - ROUNDER_F64
        };
        W::from_axes(|axis| periods(axis) * self.lengths[axis])
    }

    /// The image of `point` from zero up to the period, which rounding may reach.
    pub(crate) fn wrapped(&self, point: W) -> W {
        W::from_axes(|axis| match self.lengths[axis] {
            0.0 => point[axis],
            length => point[axis].rem_euclid(length),
        })
    }

    /// The longest period on whose axis `region` reaches below zero, or else zero. Wrapping it rounds by that size.
    #[inline]
    pub(crate) fn longest_below(&self, region: Region<W>) -> f64 {
        let crossed = (0..W::AXES).filter(|&axis| region.min[axis] < 0.0);
        crossed.map(|axis| self.lengths[axis]).fold(0.0, f64::max)
    }

    /// `region` with half a period around it, where the nearest image of anything lies.
    pub(crate) fn around(&self, region: Region<W>) -> Region<W> {
        let half = self.lengths * 0.5;
        Region {
            min: region.min - half,
            max: region.max + half,
        }
    }

    /// `region`, with `bounds` in its place on each axis where it covers a whole period, so that it has few images.
    pub(crate) fn at_most_once_around(&self, region: Region<W>, bounds: Region<W>) -> Region<W> {
        let covers =
            |axis: usize| self.lengths[axis] > 0.0 && region.size()[axis] >= self.lengths[axis];
        let side = |own: W, of_bounds: W| {
            W::from_axes(|axis| {
                if covers(axis) {
                    of_bounds[axis]
                } else {
                    own[axis]
                }
            })
        };
        Region {
            min: side(region.min, bounds.min),
            max: side(region.max, bounds.max),
        }
    }

    /// The offsets from one position to the images of another at which its region `moved` may meet `fixed`. Each region is
    /// relative to its position.
    #[inline(never)]
    pub(super) fn images(
        &self,
        [from, to]: [W; 2],
        moved: Region<W>,
        fixed: Region<W>,
    ) -> Images<W> {
        let nearest = self.offset(from, to);
        Images::Shifted(nearest, self.shifts(moved.moved(nearest.rounded), fixed))
    }

    /// Whether no other image of `moved` can meet `fixed`.
    #[inline(always)]
    pub(crate) fn is_only_image(&self, moved: Region<W>, fixed: Region<W>) -> bool {
        let [ahead, behind] = [fixed.max - moved.min, moved.max - fixed.min];
        // An infinite way along an open axis gives NaN, which must pass.
        let is_further = |way: W, axis: usize| way[axis] * self.inverses[axis] >= 1.0 - ROUNDING;
        !(0..W::AXES).fold(false, |any, axis| {
            any | is_further(ahead, axis) | is_further(behind, axis)
        })
    }

    /// The shifts after which `moved` meets `fixed` on the axes that wrap, and perhaps one that narrowly fails. On an
    /// axis where those are more than a query reaches, it has the middle ones.
    #[inline]
    pub(crate) fn shifts(&self, moved: Region<W>, fixed: Region<W>) -> Shifts<W> {
        if !self.wraps || self.is_only_image(moved, fixed) {
            return Shifts::ZERO;
        }
        let in_periods = |way: W| {
            W::from_axes(|axis| {
                if self.lengths[axis] > 0.0 {
                    way[axis] * self.inverses[axis]
                } else {
                    0.0
                }
            })
        };
        let least = in_periods(fixed.min - moved.max) - ROUNDING;
        let most = in_periods(fixed.max - moved.min) + ROUNDING;

        let middle = ((least + most) * 0.5).map(|x| {
            if x.is_finite() {
                x.round_ties_even()
            } else {
                0.0
            }
        });
        Shifts::new(
            self.lengths,
            W::from_axes(|axis| least[axis].ceil().max(middle[axis] - MOST_PERIODS)),
            W::from_axes(|axis| most[axis].floor().min(middle[axis] + MOST_PERIODS)),
        )
    }
}
