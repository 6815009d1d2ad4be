//! One or more shapes taken as one, and which parts of their pieces' borders are its surface.

use glam::DVec2;
use jostle_geometry::plane::{Hierarchy, OrientedBox};
use smallvec::SmallVec;

use super::piece::{Piece, Placement};

/// A stretch of a line, from the lesser coordinate along it to the greater.
pub(super) type Span = [f64; 2];

/// The points `p` with `normal.dot(p) == height`. Its coordinate runs along `normal.perp()`.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub normal: DVec2,
    pub height: f64,
}

impl Line {
    /// The line of a face, with the piece's radius added, and the face's span on it.
    pub(super) fn of_face(piece: &Piece<'_>, face: usize) -> (Self, Span) {
        let normal = piece.normal(face);
        let ends = [face, piece.after(face)].map(|corner| piece.corner(corner));
        let height = normal.dot(ends[0]) + piece.radius();
        let line = Self { normal, height };
        (line, ends.map(|end| line.along(end)))
    }

    pub(super) fn along(&self, point: DVec2) -> f64 {
        self.normal.perp_dot(point)
    }

    pub(super) fn above(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.height
    }

    pub(super) fn point(&self, along: f64) -> DVec2 {
        self.normal * self.height + self.normal.perp() * along
    }
}

#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub tree: Hierarchy<'a>,
    pub placement: Placement,
}

impl<'a> Part<'a> {
    /// The pieces that may lie within `margin` of a span.
    fn pieces_near(self, line: Line, span: Span, margin: f64) -> impl Iterator<Item = Piece<'a>> {
        let placement = self.placement;
        let strip = OrientedBox {
            center: placement.local(line.point(span[0].midpoint(span[1]))),
            axis: placement.turned_back(line.normal.perp()),
            half: DVec2::new(0.5 * (span[1] - span[0]), 0.0) + margin,
        };
        (self.tree.pieces_meeting(strip)).map(move |hull| Piece { hull, placement })
    }
}

pub(super) struct Solid<'a> {
    pub parts: SmallVec<[Part<'a>; 1]>,
}

impl<'a> Solid<'a> {
    /// Whether all of its border is surface.
    pub(super) fn is_one_piece(&self) -> bool {
        matches!(&self.parts[..], [only] if matches!(only.tree, Hierarchy::Convex(_)))
    }

    fn pieces_near(&self, line: Line, span: Span, margin: f64) -> impl Iterator<Item = Piece<'a>> {
        (self.parts.iter()).flat_map(move |part| part.pieces_near(line, span, margin))
    }

    /// A span of `line` beyond which it has nothing.
    pub(super) fn shadow_on(&self, line: Line) -> Span {
        let of_part = |&Part { tree, placement }: &Part<'_>| {
            let bounds = tree.bounds(tree.root()?);
            let center = line.along(placement.rotation.rotate(bounds.center) + placement.origin);
            let radius = bounds.radius_along(placement.turned_back(line.normal.perp()));
            Some([center - radius, center + radius])
        };
        self.parts
            .iter()
            .filter_map(of_part)
            .reduce(united)
            .unwrap_or_default()
    }

    /// Whether a surface on `line` goes on past its end, straight or round an inside corner. `outward` is
    /// 1 at the end with the greater coordinate, and -1 at the other.
    pub(super) fn goes_on(&self, line: Line, end: f64, outward: f64, rounding: f64) -> bool {
        let continues = |piece: Piece<'_>| {
            let rounding = rounding.max(piece.rounding());
            let on_line = corners_on(&piece, line, piece.radius(), rounding);
            let runs_past = on_line
                .is_some_and(|span| span.iter().any(|along| (along - end) * outward > rounding));
            (runs_past || piece.reach(line.normal) > line.height + rounding)
                && piece.distance_to(line.point(end)) <= rounding
        };
        !self.is_one_piece() && self.pieces_near(line, [end; 2], rounding).any(continues)
    }

    /// Whether one of its segments lies between two points.
    pub(super) fn has_segment_between(&self, from: DVec2, to: DVec2, rounding: f64) -> bool {
        let Some(direction) = (to - from).try_normalize() else {
            return false;
        };
        let normal = -direction.perp();
        let line = Line {
            normal,
            height: normal.dot(from),
        };
        let span = [line.along(from), line.along(to) - rounding];
        let crosses = |piece: Piece<'_>| {
            let ends = [piece.corner(0), piece.corner(piece.after(0))];
            let [first, second] = ends.map(|end| line.above(end));
            let along = line.along(ends[0].lerp(ends[1], first / (first - second)));
            piece.hull.is_thin()
                && (first < 0.0) != (second < 0.0)
                && along > span[0]
                && along < span[1]
        };
        span[0] < span[1] && self.pieces_near(line, span, rounding).any(crosses)
    }

    /// Whether `normal` is a normal of the surface at `point`: no piece that holds the point reaches
    /// further that way. At a seam only the face's own is, and in an inside corner none.
    pub(super) fn bulges_at(&self, point: DVec2, normal: DVec2, rounding: f64) -> bool {
        let height = normal.dot(point);
        let line = Line { normal, height };
        let span = [line.along(point); 2];
        let hides = |piece: Piece<'_>| {
            let rounding = rounding.max(piece.rounding());
            piece.reach(normal) > height + rounding && piece.distance_to(point) <= rounding
        };
        self.is_one_piece() || !self.pieces_near(line, span, rounding).any(hides)
    }

    /// The whole straight surface that a face is a part of, as far as it lies in `window`. If other
    /// pieces cover some of the face, it is the surface nearest to `near`; if all, there is none.
    pub(super) fn surface_of(
        &self,
        (line, face): (Line, Span),
        window: Span,
        near: f64,
        rounding: f64,
    ) -> Option<Span> {
        // The window's ends must not be taken for corners.
        let spare = 4.0 * rounding + 0.125 * (window[1] - window[0]);
        let window = [window[0] - spare, window[1] + spare];
        let mut faces: SmallVec<[Span; 8]> = smallvec::smallvec![face];
        let mut covers = SmallVec::<[Span; 8]>::new();
        for piece in self.pieces_near(line, window, rounding) {
            let rounding = rounding.max(piece.rounding());
            if piece.reach(line.normal) > line.height + rounding {
                covers.extend(cover(&piece, line, rounding));
            } else {
                faces.extend(corners_on(&piece, line, piece.radius(), rounding));
            }
        }
        let whole = run_through(face, &mut faces, rounding);
        let shares_face = |span: &Span| span[1].min(face[1]) - span[0].max(face[0]) > 0.0;
        let distance = |span: &Span| (span[0] - near).max(near - span[1]);
        (uncovered(whole, &mut covers, rounding).into_iter())
            .filter(|span| shares_face(span) && span[0] < window[1] && span[1] > window[0])
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// The span of the corners that lie on `line` once they are raised by `lift`.
fn corners_on(piece: &Piece<'_>, line: Line, lift: f64, rounding: f64) -> Option<Span> {
    let on_line = (piece.corners()).filter(|&corner| (line.above(corner) + lift).abs() <= rounding);
    on_line.map(|corner| [line.along(corner); 2]).reduce(united)
}

/// What a piece that reaches above `line` hides of it. A point or a segment hides nothing.
fn cover(piece: &Piece<'_>, line: Line, rounding: f64) -> Option<Span> {
    if piece.hull.is_thin() {
        return None;
    }
    // The chord of a sliver that lies on the line is much shorter than its foot.
    let foot = corners_on(piece, line, -piece.radius(), rounding);
    let has_edge_on_line = foot.is_some_and(|[from, to]| to > from);
    if has_edge_on_line {
        return foot;
    }
    // One that only leans over the line from a corner on it starts to hide it there.
    piece.chord(line.point(0.0) + line.normal * rounding, line.normal.perp())?;
    let on_line = piece.chord(line.point(0.0), line.normal.perp());
    on_line.filter(|[from, to]| to - from > rounding)
}

fn united(a: Span, b: Span) -> Span {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The unbroken run of `spans` that holds `member`, which is one of them.
fn run_through(member: Span, spans: &mut [Span], rounding: f64) -> Span {
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut run = spans[0];
    for &span in &spans[1..] {
        if span[0] <= run[1] + rounding {
            run = united(run, span);
        } else if run[1] >= member[1] {
            break;
        } else {
            run = span;
        }
    }
    run
}

/// What `covers` leave of `whole`, without the cracks that rounding leaves between them.
fn uncovered(whole: Span, covers: &mut [Span], rounding: f64) -> SmallVec<[Span; 2]> {
    if covers.is_empty() {
        return smallvec::smallvec![whole];
    }
    covers.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut spans = SmallVec::new();
    let mut from = whole[0];
    for cover in covers.iter().chain(&[[whole[1]; 2]]) {
        let to = cover[0].min(whole[1]);
        if to - from > 2.0 * rounding {
            spans.push([from, to]);
        }
        from = from.max(cover[1]);
    }
    spans
}
