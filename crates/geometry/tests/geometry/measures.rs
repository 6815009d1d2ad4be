use std::f32::consts::PI;

use glam::{DVec2, Mat3, Vec2, Vec3, vec2};
use jostle_geometry::plane::edges_of;
use jostle_geometry::{Aabb2, Mask, Pose, Shape, Shape3, ShapeKind, TriangleMesh};
use proptest::prelude::*;

use crate::{seeded, signed_area};

fn slab(min: [f32; 2], max: [f32; 2]) -> Shape {
    Shape::aabb(Aabb2::new(min, max)).unwrap()
}

fn is_within(rings: &[Vec<Vec2>], point: DVec2) -> bool {
    let edges = rings
        .iter()
        .flat_map(|ring| edges_of(ring))
        .map(|edge| edge.map(|end| end.as_dvec2() - point));
    edges
        .filter(|[a, b]| (a.y > 0.0) != (b.y > 0.0) && a.perp_dot(*b) * (b.y - a.y) > 0.0)
        .count()
        % 2
        == 1
}

fn holds(shape: &Shape, point: DVec2) -> bool {
    let is_near = |[from, to]: [DVec2; 2], radius: f32| {
        let share =
            ((point - from).dot(to - from) / from.distance_squared(to).max(1e-30)).clamp(0.0, 1.0);
        from.lerp(to, share).distance(point) < radius.into()
    };
    match shape.kind() {
        ShapeKind::Circle(center, radius) => is_near([center.as_dvec2(); 2], radius),
        ShapeKind::Capsule(ends, radius) => is_near(ends.map(|end| end.as_dvec2()), radius),
        ShapeKind::Aabb(aabb) => {
            point.cmpgt(aabb.min().as_dvec2()).all() && point.cmplt(aabb.max().as_dvec2()).all()
        }
        ShapeKind::Convex(corners) => is_within(&[corners.to_vec()], point),
        ShapeKind::Area(rings) => is_within(rings, point),
        ShapeKind::Compound(members) => members.iter().any(|member| holds(member, point)),
        _ => false,
    }
}

/// Evenly scattered over the square from -2 to 8.
fn samples() -> impl Iterator<Item = DVec2> {
    (0..40_000).map(|k| {
        (DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2) * f64::from(k) + 0.37).fract()
            * 10.0
            - 2.0
    })
}

fn member() -> impl Strategy<Value = Shape> {
    let point = || [0..7_u8, 0..7].prop_map(|point| Vec2::from(point.map(f32::from)));
    let shapes = (
        0..4,
        [point(), point(), point(), point(), point()],
        0.5_f32..1.9,
    );
    shapes.prop_filter_map("flat", |(kind, points, radius)| match kind {
        0 => Shape::circle_at(points[0], radius).ok(),
        1 => Shape::capsule(points[0], points[1], radius).ok(),
        2 => Some(slab(
            points[0].min(points[1]).into(),
            (points[0].max(points[1]) + 1.0).into(),
        )),
        _ => Shape::even_odd(&[points]).ok(),
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn measures_and_outlines_agree_with_counting_points(members in prop::collection::vec(member(), 1..5)) {
        let shape = Shape::compound(members).unwrap();
        let inside: Vec<DVec2> = samples().filter(|&point| holds(&shape, point)).collect();
        let area = inside.len() as f64 / 400.0;
        let found = shape.mass_properties().unwrap();
        let centroid = found.centroid().as_dvec2();
        let inertia = inside.iter().map(|point| point.distance_squared(centroid)).sum::<f64>() / 400.0;
        prop_assert!((f64::from(found.area()) - area).abs() < 0.1, "{:?} {}", found, area);
        prop_assert!((inside.iter().map(|point| point - centroid).sum::<DVec2>() / 400.0).length() < 0.3);
        prop_assert!((f64::from(found.inertia()) - inertia).abs() < 0.3 + 0.01 * inertia, "{:?} {}", found, inertia);

        let outline = shape.outline().unwrap();
        prop_assert!(outline.iter().all(|ring| ring.first() == ring.last()));
        prop_assert!((outline.iter().map(|ring| signed_area(ring)).sum::<f64>() - area).abs() < 0.1 + 0.007 * area);
        let wrong = samples().step_by(10).filter(|&point| holds(&shape, point) != is_within(&outline, point));
        prop_assert!(wrong.count() < 20);
    }
}

#[test]
fn one_area_has_one_answer_however_it_is_cut() {
    let corners = [
        [0.0, 0.0],
        [3.0, 0.0],
        [3.0, 1.0],
        [1.0, 1.0],
        [1.0, 3.0],
        [0.0, 3.0],
    ]
    .map(Vec2::from);
    let shapes = [
        Shape::polygon(&corners).unwrap(),
        Shape::tiles(
            Mask::from_fn(3, 3, |x, y| x == 0 || y == 0).unwrap(),
            Vec2::ONE,
        )
        .unwrap(),
        Shape::compound([slab([0.0; 2], [3.0, 1.0]), slab([0.0; 2], [1.0, 3.0])]).unwrap(),
        Shape::compound([slab([0.0; 2], [3.0, 1.0]), slab([0.0, 1.0], [1.0, 3.0])]).unwrap(),
        TriangleMesh::new(&corners, &[[0, 1, 2], [0, 3, 2], [0, 3, 4], [0, 4, 5]])
            .unwrap()
            .shape(),
    ];
    for shape in shapes {
        for offset in [Vec2::ZERO, Vec2::splat(4096.0)] {
            let found = shape.translated(offset).unwrap().mass_properties().unwrap();
            assert_eq!((found.area(), found.centroid()), (5.0, offset + 1.1));
            assert!(
                (found.inertia() - (58.0 / 3.0 - 12.1)).abs() < 1e-5,
                "{found:?}"
            );
        }
        let [ring] = &shape.outline().unwrap()[..] else {
            panic!()
        };
        assert!(
            ring.len() == 7
                && signed_area(ring) == 5.0
                && corners.iter().all(|corner| ring.contains(corner))
        );
    }
}

#[test]
fn an_outline_has_the_area_on_its_left_in_a_mirrored_map() {
    let map = Shape::tiles(
        Mask::from_fn(3, 3, |x, y| (x, y) != (1, 1)).unwrap(),
        vec2(1.0, -2.0),
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(map.outline().unwrap().iter().map(|ring| signed_area(ring))),
        [18.0, -2.0]
    );
    assert_eq!(map.mass_properties().unwrap().area(), 16.0);
}

#[test]
fn round_thin_and_empty_shapes_have_their_textbook_values() {
    let disc = Shape::circle_at(Vec2::X, 2.0)
        .unwrap()
        .mass_properties()
        .unwrap();
    assert_eq!(
        (disc.area(), disc.centroid(), disc.inertia()),
        (4.0 * PI, Vec2::X, 8.0 * PI)
    );
    assert_eq!(Shape::circle(1.0).unwrap().outline().unwrap()[0].len(), 33);

    let points = [Vec2::ZERO, vec2(3.0, 0.0), vec2(3.0, 1.0)];
    let line = Shape::polyline(&points).unwrap();
    let of_line = line.mass_properties().unwrap();
    assert_eq!(
        (of_line.area(), of_line.centroid(), of_line.inertia()),
        (0.0, vec2(1.875, 0.125), 0.0)
    );
    assert_eq!(line.outline().unwrap(), [points]);
    assert_eq!(
        Shape::point(Vec2::Y)
            .unwrap()
            .mass_properties()
            .unwrap()
            .centroid(),
        Vec2::Y
    );

    let empty = Shape::mask(Mask::from_fn(2, 2, |_, _| false).unwrap()).unwrap();
    assert!(
        empty.mass_properties().unwrap().centroid() == Vec2::ZERO
            && empty.outline().unwrap().is_empty()
    );

    let brick = Shape3::cuboid(Vec3::new(1.0, 2.0, 6.0))
        .unwrap()
        .mass_properties();
    assert_eq!(
        (brick.volume(), brick.inertia()),
        (12.0, Mat3::from_diagonal(Vec3::new(40.0, 37.0, 5.0)))
    );
    let ball = Shape3::sphere_at(Vec3::Z, 3.0).unwrap().mass_properties();
    assert!(
        ball.centroid() == Vec3::Z && (ball.inertia().x_axis.x / (36.0 * PI) - 3.6).abs() < 1e-5
    );
}

#[test]
fn rings_that_cross_within_rounding_of_each_other_make_a_shape() {
    let placed = |corners: &[[f32; 2]], pose: Pose| {
        Vec::from_iter(
            corners
                .iter()
                .map(|&corner| pose.transform_point(corner.into())),
        )
    };
    let fan = |count: u8, step: f32| {
        let pose = |k: u8| Pose::new(vec2(2.3, 3.1), 0.3 + f32::from(k) * step);
        Vec::from_iter((0..count).map(|k| placed(&[[-5.0, 0.0], [5.0, 0.0], [0.0, 4.0]], pose(k))))
    };
    let on_one_line = |angle: f32| {
        let boxes = [0.0, 1.0, 2.0, 3.0]
            .map(|k| [[k, 0.0], [k + 5.0, 0.0], [k + 5.0, k + 1.0], [k, k + 1.0]]);
        boxes
            .map(|corners| placed(&corners, Pose::new(vec2(3.0, 2.0), angle)))
            .to_vec()
    };
    for rings in (0..126)
        .map(|k| on_one_line(k as f32 * 0.05))
        .chain([fan(12, 0.26), fan(6, 1e-6)])
    {
        let shape = Shape::even_odd(&rings).unwrap();
        assert!(
            samples()
                .take(1000)
                .all(|point| holds(&shape, point) == is_within(&rings, point))
        );
        let union =
            Shape::compound(rings.iter().map(|ring| Shape::convex_hull(ring).unwrap())).unwrap();
        let outline = union.outline().unwrap();
        assert!(
            samples()
                .take(1000)
                .all(|point| holds(&union, point) == is_within(&outline, point))
        );
    }
}
