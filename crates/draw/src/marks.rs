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
    let mut named = Vec::new();
    let mut edges = Vec::new();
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
            edges.extend(pixels.windows(2).map(bounds_of));
            if !name.is_empty() && !pixels.is_empty() {
                named.push((name, kind.color, bounds_of(&pixels)));
            }
        }
    }
    let mut taken = Vec::new();
    for (name, color, mark) in named {
        let covered = |patch: &Patch, others: &[Patch]| {
            others.iter().filter(|other| meet(patch, other)).count()
        };
        let places = places_for(name, mark, view);
        let faults = |patch: &Patch| (covered(patch, &taken), covered(patch, &edges));
        let patch = places.into_iter().min_by_key(faults).unwrap_or(mark);
        let style = format!(
            r##"text-anchor="middle" fill="{}" stroke="#fff" stroke-width="3" paint-order="stroke""##,
            hex(color)
        );
        markup.text(patch[0].midpoint(patch[1]) + DVec2::Y * 4.0, &style, name);
        taken.push(patch);
    }
}

/// Where `name` may stand in the view, the best first: within the `mark`, or beside it.
fn places_for(name: &str, [low, high]: Patch, view: &Viewport) -> [Patch; 7] {
    let half = DVec2::new(width_of(name), HEIGHT) / 2.0;
    let within = ((high - low) / 2.0 - half - GAP).max(DVec2::ZERO);
    let beside = (high - low) / 2.0 + half + GAP;
    let offsets = [
        DVec2::ZERO,
        -within,
        within,
        beside * DVec2::NEG_Y,
        beside * DVec2::Y,
        beside * DVec2::X,
        beside * DVec2::NEG_X,
    ];
    offsets.map(|offset| {
        let middle = low.midpoint(high) + offset;
        let middle = middle
            .min(view.corner + view.size - half)
            .max(view.corner + half);
        [middle - half, middle + half]
    })
}

fn bounds_of(pixels: &[DVec2]) -> Patch {
    let pixels = pixels.iter().copied();
    [
        pixels.clone().fold(DVec2::INFINITY, DVec2::min),
        pixels.fold(DVec2::NEG_INFINITY, DVec2::max),
    ]
}

fn meet(a: &Patch, b: &Patch) -> bool {
    a[0].cmplt(b[1]).all() && b[0].cmplt(a[1]).all()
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
