use std::f32::consts::TAU;

use glam::Vec2;
use jostle_geometry::exact::orientation;
use jostle_geometry::plane::Hierarchy;
use jostle_geometry::{Shape, ShapeError, ShapeKind};
use proptest::prelude::*;

use crate::{area_of_pieces, seeded, signed_area};

fn ring<const N: usize>(corners: [[i32; 2]; N]) -> Vec<Vec2> {
    corners.map(|[x, y]| Vec2::new(x as f32, y as f32)).to_vec()
}

fn star(corners: usize, inner_radius: f32) -> Vec<Vec2> {
    (0..corners)
        .map(|i| Vec2::from_angle(i as f32 * TAU / corners as f32) * [1.0, inner_radius][i % 2])
        .collect()
}

#[test]
fn the_pieces_of_regular_polygons_and_stars_add_up() {
    let outlines = (3..=1000)
        .map(|corners| star(corners, 1.0))
        .chain((3..=500).map(|tips| star(2 * tips, 0.4)));
    for outline in outlines.chain([star(100_000, 1.0), star(100_000, 0.9)]) {
        assert!(
            (area_of_pieces(&Shape::polygon(&outline).unwrap()) - signed_area(&outline)).abs()
                < 1e-9,
            "{} corners",
            outline.len()
        );
    }
}

#[test]
fn rings_may_touch_at_points() {
    let outline = ring([[0, 0], [8, 0], [8, 8], [0, 8]]);
    let holes = [
        ring([[0, 4], [4, 4], [2, 6]]),
        ring([[4, 4], [8, 0], [6, 4]]),
    ];
    assert_eq!(
        area_of_pieces(&Shape::polygon_with_holes(&outline, &holes).unwrap()),
        64.0 - 4.0 - 4.0
    );
}

#[test]
fn faults_are_named() {
    let square = ring([[0, 0], [8, 0], [8, 8], [0, 8]]);
    let with_holes = |holes: &[Vec<Vec2>]| Shape::polygon_with_holes(&square, holes).unwrap_err();
    assert!(matches!(
        Shape::polygon(&ring([[0, 0], [8, 6], [8, 0], [0, 6]])),
        Err(ShapeError::SelfCrossing { index: 2, .. })
    ));
    let crossing_at_a_corner = ring([[0, 0], [2, 2], [4, 4], [4, 0], [2, 2], [0, 4]]);
    let spike = ring([[0, 0], [4, 0], [9, 0], [4, 0], [4, 4]]);
    let twice_round = square.repeat(2);
    for outline in [crossing_at_a_corner, spike, twice_round] {
        assert!(
            matches!(
                Shape::polygon(&outline),
                Err(ShapeError::SelfCrossing { .. })
            ),
            "{outline:?}"
        );
    }
    assert_eq!(
        Shape::polygon(&ring([[0, 0], [1, 1], [3, 3]])),
        Err(ShapeError::ZeroArea)
    );
    assert_eq!(
        Shape::polygon(&square[..2]),
        Err(ShapeError::TooFewCorners(2))
    );
    assert!(matches!(
        with_holes(&[ring([[9, 9], [12, 9], [9, 12]])]),
        ShapeError::MisplacedHole { index: 4..7, .. }
    ));
    assert!(matches!(
        with_holes(&[
            ring([[1, 1], [7, 1], [1, 7]]),
            ring([[2, 2], [3, 2], [2, 3]])
        ]),
        ShapeError::MisplacedHole { .. }
    ));
    assert!(matches!(
        with_holes(&[vec![Vec2::ONE, Vec2::NAN, Vec2::X]]),
        ShapeError::NonFinitePoint { index: 5, .. }
    ));
    assert_eq!(Shape::circle(-1.0), Err(ShapeError::InvalidRadius(-1.0)));
    assert_eq!(Shape::compound([]), Err(ShapeError::Empty));
}

#[test]
fn shapes_take_their_simplest_kind() {
    let kind_is = |shape: Result<Shape, ShapeError>, kind: ShapeKind<'_>| {
        assert_eq!(shape.unwrap().kind(), kind)
    };
    kind_is(Shape::circle(0.0), ShapeKind::Point(Vec2::ZERO));
    kind_is(
        Shape::triangle(Vec2::X, Vec2::ZERO, Vec2::NEG_X),
        ShapeKind::Segment([Vec2::NEG_X, Vec2::X]),
    );
    kind_is(
        Shape::polygon(&ring([[0, 0], [0, 1], [0, 2], [2, 0], [2, 0], [0, 0]])),
        ShapeKind::Convex(&ring([[0, 0], [2, 0], [0, 2]])),
    );
}

#[test]
fn the_even_odd_rule_reads_a_bow_tie() {
    assert_eq!(
        area_of_pieces(&Shape::even_odd(&[ring([[0, 0], [8, 6], [8, 0], [0, 6]])]).unwrap()),
        24.0
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_even_odd_rule_takes_any_scribble(points in prop::collection::vec((0.0_f32..1.0, 0.0_f32..1.0), 3..30)) {
        let ring: Vec<Vec2> = points.into_iter().map(Vec2::from).collect();
        let length_inside = |x: f32| {
            let spanning = jostle_geometry::plane::edges_of(&ring).filter(|[a, b]| (a.x <= x) != (b.x <= x));
            let mut heights: Vec<f32> = spanning.map(|[a, b]| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).collect();
            heights.sort_by(f32::total_cmp);
            heights.chunks(2).map(|two| f64::from(two[1] - two[0])).sum::<f64>()
        };
        let by_columns = (0..2000).map(|column| length_inside((column as f32 + 0.5) / 2000.0)).sum::<f64>() / 2000.0;
        prop_assert!((area_of_pieces(&Shape::even_odd(&[&ring]).unwrap()) - by_columns).abs() < 1e-3);
    }

    #[test]
    fn no_outline_panics(corners in prop::collection::vec(prop::array::uniform2(prop_oneof![any::<f32>(), (0..4).prop_map(|whole| whole as f32)]), 0..12)) {
        let ring: Vec<Vec2> = corners.into_iter().map(Vec2::from).collect();
        for shape in [Shape::polygon(&ring), Shape::even_odd(&[&ring]), Shape::polyline(&ring)].into_iter().flatten() {
            prop_assert!(shape.bounds(jostle_geometry::Pose::new(Vec2::ONE, 1.0)).is_valid());
            prop_assert!(Hierarchy::of(&shape).pieces().count() > 0);
        }
    }
}

#[test]
fn corners_of_the_most_unlike_sizes_give_triangles_that_do_not_overlap() {
    let corners = [
        [0.0, -1.701_411_8e38],
        [5.463_997_5e36, 1.74e-43],
        [-5.629_543e14, -6.352_972e30],
        [1.535_62e34, -1.537_066_8e-25],
        [6.056_345e-39, 1.152_921_5e19],
        [2.858_065e-39, 8_388_608.0],
        [-3.944_516e-24, -3.944_516e-24],
        [1.965_770_4e-24, 1.969_405_4e-24],
    ]
    .map(Vec2::from);
    let hull = Shape::convex_hull(&corners).unwrap();
    let ShapeKind::Convex(outline) = hull.kind() else {
        panic!()
    };
    // A ring of one corner encloses nothing, and is a corner of some triangles.
    let rings = Vec::from_iter([outline].into_iter().chain(corners.chunks(1)));
    let area = Shape::even_odd(&rings).unwrap();
    let pieces = Vec::from_iter(Hierarchy::of(&area).pieces());
    assert_eq!(pieces.len(), 2 * corners.len() - 2 - outline.len());
    for piece in pieces {
        let holds = |&&corner: &&Vec2| {
            piece
                .edges()
                .all(|[a, b]| orientation(a, b, corner).is_ge())
        };
        assert_eq!(corners.iter().filter(holds).count(), 3);
    }
}
