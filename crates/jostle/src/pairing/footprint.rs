//! A coarse picture, along the first two axes, of where some boxes are. A look at it takes a tenth of the time
//! of a walk down their tree, and where they are sparse, as bullets are, spares most walks.

use glam::{Vec2, Vec4};

use crate::Aabb;

const PIXELS_A_BOX: usize = 64;
const MOST_PIXELS_A_SIDE: usize = 1024;

#[derive(Default)]
pub(super) struct Footprint {
    origin: Vec4,
    scale: Vec4,
    /// The pixels of a side. There are none if the boxes cover too much for a picture to help.
    side: usize,
    /// Row by row, whether a box reaches into each.
    pixels: Vec<bool>,
}

impl Footprint {
    pub(super) fn draw<const D: usize>(&mut self, boxes: &[Aabb<D>], bounds: &Aabb<D>) {
        self.side = 0;
        if boxes.is_empty() {
            return;
        }
        let side = (PIXELS_A_BOX * boxes.len()).isqrt().min(MOST_PIXELS_A_SIDE);
        let [min, max] = [bounds.lower(), bounds.upper()].map(|corner| Vec2::from_slice(corner));
        // The outer pixels stay empty, and stand for all that lies outside.
        let pixel = (max - min) / (side - 3) as f32;
        let origin = min - 1.5 * pixel;
        self.origin = Vec4::from((origin, origin));
        self.scale = Vec4::from((pixel, pixel)).recip();
        if !(self.origin.is_finite() && self.scale.is_finite() && pixel.is_finite()) {
            return;
        }
        self.side = side;
        self.pixels.clear();
        self.pixels.resize(side * side, false);
        let mut drawn = 0;
        for aabb in boxes {
            let [left, bottom, right, top] = self.pixels_of(aabb);
            drawn += (right - left + 1) * (top - bottom + 1);
            if 2 * drawn > side * side {
                self.side = 0;
                return;
            }
            for row in bottom..=top {
                self.pixels[row * side + left..=row * side + right].fill(true);
            }
        }
    }

    /// Whether `aabb` may meet one of the boxes.
    #[inline(always)]
    pub(super) fn may_meet<const D: usize>(&self, aabb: &Aabb<D>) -> bool {
        if self.side == 0 {
            return true;
        }
        let [left, bottom, right, top] = self.pixels_of(aabb);
        let is_drawn = |column: usize, row: usize| self.pixels[row * self.side + column];
        let is_large = (right - left > 1) | (top - bottom > 1);
        is_large
            | is_drawn(left, bottom)
            | is_drawn(right, bottom)
            | is_drawn(left, top)
            | is_drawn(right, top)
    }

    /// Each step keeps the order of two numbers, so boxes that meet share a pixel however it rounds.
    #[inline(always)]
    fn pixels_of<const D: usize>(&self, aabb: &Aabb<D>) -> [usize; 4] {
        /// The last bit of a number near this one is worth 1, so adding it rounds to a whole number.
        const WHOLE: f32 = (1 << 23) as f32;
        let corners = Vec4::new(
            aabb.lower()[0],
            aabb.lower()[1],
            aabb.upper()[0],
            aabb.upper()[1],
        );
        let last = Vec4::splat((self.side - 1) as f32);
        let rounded = ((corners - self.origin) * self.scale - 0.5)
            .max(Vec4::ZERO)
            .min(last)
            + WHOLE;
        let pixel = |at: f32| (at.to_bits() - WHOLE.to_bits()) as usize;
        [
            pixel(rounded.x),
            pixel(rounded.y),
            pixel(rounded.z),
            pixel(rounded.w),
        ]
    }
}
