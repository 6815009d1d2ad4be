//! Named outlines on a map, and their key.

use jostle::Vec2;
use jostle::glam::DVec2;

use crate::markup::{Markup, hex, width_of};
use crate::viewport::Viewport;

/// Of a line of text, in pixels.
const HEIGHT: f64 = 14.0;
const GAP: f64 = 4.0;

/// The marks of one kind.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub kind: String,
    pub color: [u8; 3],
    /// A name and a line of points each.
    pub marks: Vec<(String, Vec<Vec2>)>,
}

/// A box of pixels: its least and its greatest corner.
type Patch = [DVec2; 2];

impl Marks {
    fn stroke(&self) -> String {
        format!(
            r#"fill="none" stroke="{}" stroke-width="2""#,
            hex(self.color)
        )
    }
}

pub(crate) fn draw(markup: &mut Markup, view: &Viewport, kinds: &[Marks]) {
    let mut names = Markup::default();
    let mut taken = Vec::new();
    for kind in kinds {
        for (name, points) in &kind.marks {
            let finite = points.iter().filter(|point| point.is_finite());
            let pixels: Vec<DVec2> = finite.map(|point| view.clamped(point.as_dvec2())).collect();
            // The white edge keeps a mark and its name legible on any colour.
            markup.line(
                pixels.iter().copied(),
                r##"fill="none" stroke="#fff" stroke-width="3.5" stroke-opacity="0.7""##,
            );
            markup.line(pixels.iter().copied(), &kind.stroke());
            if name.is_empty() || pixels.is_empty() {
                continue;
            }
            let patch = room_for(name, &pixels, view, &taken);
            let style = format!(
                r##"text-anchor="middle" fill="{}" stroke="#fff" stroke-width="3" paint-order="stroke""##,
                hex(kind.color)
            );
            names.text(patch[0].midpoint(patch[1]) + DVec2::Y * 4.0, &style, name);
            taken.push(patch);
        }
    }
    markup.0 += &names.0;
}

/// The first place beside `pixels` where `name` covers no other name.
fn room_for(name: &str, pixels: &[DVec2], view: &Viewport, taken: &[Patch]) -> Patch {
    let low = pixels.iter().copied().fold(DVec2::INFINITY, DVec2::min);
    let high = pixels.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
    let half = DVec2::new(width_of(name), HEIGHT) / 2.0;
    let beside = (high - low) / 2.0 + half + GAP;
    let patches = [DVec2::NEG_Y, DVec2::Y, DVec2::X, DVec2::NEG_X, DVec2::ZERO].map(|side| {
        let middle = low.midpoint(high) + side * beside;
        let middle = middle
            .min(view.corner + view.size - half)
            .max(view.corner + half);
        [middle - half, middle + half]
    });
    let meet = |a: &Patch, b: &Patch| a[0].cmplt(b[1]).all() && b[0].cmplt(a[1]).all();
    // One that the view's edge has pushed onto its own mark is a last resort.
    let faults = |patch: &Patch| {
        let covered = taken.iter().filter(|other| meet(patch, other)).count();
        (covered, meet(patch, &[low, high]))
    };
    patches.into_iter().min_by_key(faults).unwrap_or(patches[0])
}

/// Draws the key from `at` to the right, in rows that end before `right`. It gives the last row's y.
pub(crate) fn draw_key(markup: &mut Markup, mut at: DVec2, right: f64, kinds: &[Marks]) -> f64 {
    let left = at.x;
    for kind in kinds.iter().filter(|kind| !kind.marks.is_empty()) {
        let width = 28.0 + width_of(&kind.kind);
        if at.x > left && at.x + width > right {
            at = DVec2::new(left, at.y + HEIGHT + 2.0);
        }
        let sample = at - DVec2::Y * 4.0;
        markup.line([sample, sample + DVec2::X * 14.0], &kind.stroke());
        markup.text(at + DVec2::X * 19.0, "", &kind.kind);
        at.x += width;
    }
    at.y
}
