//! Random shapes on a small grid of whole numbers, where they often just touch.

use glam::Vec2;
use jostle_geometry::{Aabb2, Mask, Shape, ShapeError, ShapeKind};
use proptest::collection::vec;
use proptest::prelude::*;

pub type Point = [i32; 2];

#[derive(Clone, Debug)]
pub enum Figure {
    /// A point, a segment, a circle or a capsule.
    Round([Point; 2], i32),
    Box([Point; 2]),
    /// An outline and its holes.
    Polygon(Vec<Vec<Point>>),
    Polyline(Vec<Point>),
    /// Four by four cells of side 2, as a tile map or as a compound of boxes.
    Cells {
        bits: u16,
        as_tiles: bool,
    },
}

impl Figure {
    /// The shape with each point times `scale`, plus `offset`.
    pub fn build(&self, scale: f32, offset: Vec2) -> Result<Shape, ShapeError> {
        let place = |&[x, y]: &Point| Vec2::new(x as f32, y as f32) * scale + offset;
        let all = |points: &Vec<Point>| points.iter().map(place).collect::<Vec<_>>();
        let boxed = |[a, b]: &[Point; 2]| {
            Shape::aabb(Aabb2::new(place(a).min(place(b)), place(a).max(place(b))))
        };
        match self {
            Self::Round([a, b], radius) => {
                Shape::capsule(place(a), place(b), *radius as f32 * scale)
            }
            Self::Box(corners) => boxed(corners),
            Self::Polygon(rings) => Shape::polygon_with_holes(
                &all(&rings[0]),
                &rings[1..].iter().map(all).collect::<Vec<_>>(),
            ),
            Self::Polyline(points) => Shape::polyline(&all(points)),
            &Self::Cells {
                bits,
                as_tiles: true,
            } => Shape::tiles(
                Mask::from_fn(4, 4, |x, y| bits >> (4 * y + x) & 1 == 1)?,
                Vec2::splat(2.0 * scale),
            )?
            .translated(offset),
            &Self::Cells { bits, .. } => {
                Shape::compound(cells(bits).map(|cell| boxed(&cell).unwrap()))
            }
        }
    }

    pub fn shape(&self) -> Shape {
        self.build(1.0, Vec2::ZERO).unwrap()
    }

    pub fn is_round(&self) -> bool {
        matches!(self, Self::Round(_, 1..))
    }
}

pub fn cells(bits: u16) -> impl Iterator<Item = [Point; 2]> {
    (0..16)
        .filter(move |cell| bits >> cell & 1 == 1)
        .map(|cell| [0, 2].map(|far| [cell % 4 * 2 + far, cell / 4 * 2 + far]))
}

pub fn point() -> impl Strategy<Value = Point> {
    [0..9, 0..9]
}

pub fn vector(whole: Point) -> Vec2 {
    Vec2::new(whole[0] as f32, whole[1] as f32)
}

pub fn convex() -> impl Strategy<Value = Figure> {
    let hull = vec(point(), 3..30).prop_filter_map("flat", |points| {
        match Shape::convex_hull(&points.into_iter().map(vector).collect::<Vec<_>>())
            .unwrap()
            .kind()
        {
            ShapeKind::Convex(corners) => Some(Figure::Polygon(vec![
                corners
                    .iter()
                    .rev()
                    .map(|c| [c.x as i32, c.y as i32])
                    .collect(),
            ])),
            _ => None,
        }
    });
    prop_oneof![
        (point(), prop_oneof![Just(0), 1..6])
            .prop_map(|(center, radius)| Figure::Round([center; 2], radius)),
        ([point(), point()], prop_oneof![Just(0), 1..3])
            .prop_map(|(ends, radius)| Figure::Round(ends, radius)),
        [point(), point()].prop_map(Figure::Box),
        valid(vec(point(), 3).prop_map(|corners| vec![corners])),
        hull,
    ]
}

pub fn concave() -> impl Strategy<Value = Figure> {
    let frame = vec![[0, 0], [8, 0], [8, 8], [0, 8]];
    prop_oneof![
        valid(vec(vec(point(), 4..9), 1)),
        valid(
            vec(vec(point(), 3..5), 1..3)
                .prop_map(move |holes| [vec![frame.clone()], holes].concat())
        ),
        vec(point(), 3..6).prop_map(Figure::Polyline),
        (1..=u16::MAX, any::<u16>(), any::<bool>()).prop_map(|(some, more, as_tiles)| {
            Figure::Cells {
                bits: some | more,
                as_tiles,
            }
        }),
    ]
}

pub fn any_figure() -> impl Strategy<Value = Figure> {
    prop_oneof![convex(), concave()]
}

fn valid(rings: impl Strategy<Value = Vec<Vec<Point>>>) -> impl Strategy<Value = Figure> {
    rings
        .prop_map(Figure::Polygon)
        .prop_filter("invalid", |figure| figure.build(1.0, Vec2::ZERO).is_ok())
}
