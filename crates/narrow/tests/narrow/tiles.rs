//! The quick ways for tile maps, against a compound of the same cells, which has none.

use glam::Vec2;
use jostle_geometry::{Aabb2, Mask, Pose, Shape};
use jostle_narrow::{Counting, Relation, cast, contact, may_reach_into, relate};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

const SIDE: u32 = 10;

#[derive(Debug)]
struct Map {
    tiles: Shape,
    boxes: Shape,
    pose: Pose,
    cell: Vec2,
}

impl Map {
    /// A point given in cells.
    fn place(&self, point: Vec2) -> Vec2 {
        self.pose.transform_point(point * self.cell)
    }
}

fn map() -> impl Strategy<Value = Map> {
    let cell = prop::sample::select(vec![
        Vec2::ONE,
        Vec2::new(1.0, -1.0),
        Vec2::new(-1.3, 1.1),
        Vec2::new(1.0, 2.5),
    ]);
    let pose = prop::sample::select(vec![
        Pose::IDENTITY,
        Pose::at(Vec2::new(-7.25, 3.0)),
        Pose::new(Vec2::ONE, 0.7),
    ]);
    let draws = vec(0.0..1.0, (SIDE * SIDE) as usize);
    (draws, 0.1..0.95, cell, pose).prop_map(|(draws, share, cell, pose)| {
        let is_solid = |x: u32, y: u32| draws[(y * SIDE + x) as usize] < share || (x, y) == (4, 4);
        let solid = (0..SIDE * SIDE)
            .map(|at| (at % SIDE, at / SIDE))
            .filter(|&(x, y)| is_solid(x, y));
        let boxes = solid.map(|(x, y)| {
            let [a, b] = [0, 1].map(|step| Vec2::new((x + step) as f32, (y + step) as f32) * cell);
            Shape::aabb(Aabb2::new(a.min(b), a.max(b))).unwrap()
        });
        Map {
            tiles: Shape::tiles(Mask::from_fn(SIDE, SIDE, is_solid).unwrap(), cell).unwrap(),
            boxes: Shape::compound(boxes).unwrap(),
            pose,
            cell,
        }
    })
}

/// Often on quarters of a cell, where shapes just touch and rays meet corners.
fn point() -> impl Strategy<Value = Vec2> {
    let coordinate = || prop_oneof![2 => -2.0_f32..12.0, 1 => (-8..48).prop_map(|quarters| quarters as f32 / 4.0)];
    [coordinate(), coordinate()].prop_map(Vec2::from)
}

fn ball() -> impl Strategy<Value = Shape> {
    prop_oneof![Just(0.0), Just(0.25), Just(0.5), 0.01_f32..0.55]
        .prop_map(|radius| Shape::circle(radius).unwrap())
}

fn convex() -> impl Strategy<Value = (Shape, f32)> {
    let angle = prop_oneof![Just(0.0), 0.0_f32..6.0];
    let shape = prop_oneof![
        4 => ball(),
        1 => Just(Shape::rectangle(Vec2::new(0.5, 1.5)).unwrap()),
        1 => Just(Shape::capsule(Vec2::ZERO, Vec2::Y, 0.25).unwrap()),
        1 => Just(Shape::circle(0.75).unwrap()),
    ];
    (shape, angle)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn contacts_are_those_of_the_cells(map in map(), shapes in vec((convex(), point()), 60)) {
        for ((shape, angle), point) in shapes {
            let pose = Pose::new(map.place(point), angle);
            let found = contact(&map.tiles, map.pose, &shape, pose);
            let expected = contact(&map.boxes, map.pose, &shape, pose);
            let depths = [found, expected].map(|found| found.map_or(0.0, |found| found.depth()));
            prop_assert!((depths[0] - depths[1]).abs() < 1e-4, "{shape:?} at {pose:?}: {found:?}, not {expected:?}");
            if map.pose.angle() == 0.0 && angle == 0.0 {
                let relation = found.map_or(Relation::Apart, |found| found.relation());
                prop_assert_eq!(relation, relate(&map.boxes, map.pose, &shape, pose), "{:?} at {:?}", shape, pose);
            }
            prop_assert_eq!(contact(&shape, pose, &map.tiles, map.pose), found.map(|found| found.flipped()));
            if let Some(found) = found {
                let freed = pose.with_position(pose.position() + found.normal() * found.depth());
                let left = contact(&map.boxes, map.pose, &shape, freed).map_or(0.0, |left| left.depth());
                // Rounding can put a shape that fits exactly into a wall that it must then leave by a long way.
                let is_wedged = found.normal().min_element().abs() > 0.0 || map.pose.angle() != 0.0 || angle != 0.0 || map.cell.x < 0.0;
                prop_assert!(left < 1e-4 || (is_wedged && fits_tightly(&shape)), "{shape:?} at {pose:?}: {found:?} leaves {left}");
            }
        }
    }

    #[test]
    fn casts_are_those_at_the_cells(map in map(), casts in vec((ball(), point(), point(), any::<bool>()), 60)) {
        for (shape, from, to, is_closing) in casts {
            let start = Pose::at(map.place(from));
            let starts_clear = relate(&shape, start, &map.boxes, map.pose) == Relation::Apart;
            let counting = if is_closing && starts_clear { Counting::Closing } else { Counting::All };
            let motion = map.place(to) - start.position();
            let [found, expected] = [&map.tiles, &map.boxes].map(|level| cast(counting, (&shape, &start), motion, 1.0, (level, &map.pose)));
            let case = format!("{shape:?} from {start:?} by {motion}, {counting:?}: {found:?}, not {expected:?}");
            prop_assert_eq!(found.is_some(), expected.is_some(), "{}", case);
            if let (Some(found), Some(expected)) = (found, expected) {
                prop_assert!((found.t() - expected.t()).abs() < 1e-5, "{case}");
                if found.t() > 1e-5 && found.normal().distance(expected.normal()) > 1e-3 {
                    // In an inside corner both faces may be met as squarely.
                    prop_assert!((found.normal() - expected.normal()).dot(motion).abs() < 1e-4, "{case}");
                } else if found.t() > 1e-5 {
                    prop_assert!(found.point().distance(expected.point()) < 1e-3, "{case}");
                }
            }
        }
    }
}

/// Whether the shape is as wide as some number of cells.
fn fits_tightly(shape: &Shape) -> bool {
    shape
        .bounds(Vec2::ZERO)
        .size()
        .to_array()
        .iter()
        .any(|side| side.fract() == 0.0 && *side > 0.0)
}

#[test]
fn a_ball_on_a_seam_has_one_point_and_one_in_a_corner_two() {
    let room = Shape::tiles(
        Mask::from_fn(5, 5, |x, y| x == 0 || y == 0).unwrap(),
        Vec2::ONE,
    )
    .unwrap();
    let ball = Shape::circle(0.5).unwrap();
    let at = |x: f32, y: f32| contact(&room, Vec2::ZERO, &ball, Vec2::new(x, y)).unwrap();
    assert_eq!(at(3.125, 1.25).points(), [Vec2::new(3.125, 0.875)]);
    assert_eq!(
        (at(3.125, 1.5).relation(), at(3.125, 1.5).normal()),
        (Relation::Touching, Vec2::Y)
    );
    assert_eq!(
        at(1.25, 1.25).points(),
        [Vec2::new(0.875, 1.25), Vec2::new(1.25, 0.875)]
    );
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn two_masks_are_parted_by_the_shortest_move_that_frees_them(
        cells in [vec(prop::bool::weighted(0.7), 42), vec(prop::bool::weighted(0.5), 42)],
        cell in prop::sample::select(vec![Vec2::ONE, Vec2::new(3.0, 2.0), Vec2::new(1.0, -4.0)]),
        quarters in [-20..21, -20..21],
    ) {
        let [a, b] = [(7, 6, &cells[0]), (6, 7, &cells[1])].map(|(width, height, cells)| {
            Shape::tiles(Mask::from_bools(width, height, cells).unwrap(), cell).unwrap()
        });
        let b = b.translated(cell).unwrap();
        let place = Vec2::from(quarters.map(|quarters| quarters as f32 / 4.0)) * cell;
        // On each axis the shortest move is none, or ends where the two grids line up.
        let ends = |axis: usize| (-9..9).map(move |line| line as f32 * cell[axis]).chain([place[axis]]);
        let places = ends(0).flat_map(|x| ends(1).map(move |y| Vec2::new(x, y)));
        let is_free = |place: &Vec2| relate(&a, Vec2::ZERO, &b, *place) != Relation::Overlapping;
        let shortest = places.filter(is_free).map(|free| free.distance(place)).fold(f32::MAX, f32::min);

        let found = contact(&a, Vec2::ZERO, &b, place).unwrap_or_default();
        prop_assert!((found.depth().max(0.0) - shortest).abs() < 1e-5, "{found:?}, {shortest}");
        prop_assert!(is_free(&(((place + found.normal() * shortest) * 4.0).round() / 4.0)));
    }
}

#[test]
fn a_box_that_only_touches_a_cell_may_reach_it_and_one_that_is_clear_may_not() {
    for cell in [[1.0, 1.0], [-0.3, 0.7], [1e-30, -3e-31], [1e30, 7e29]].map(Vec2::from) {
        for (column, shift) in [(1, 0.0), (8191, 0.0), (3000, -3000.3), (5, 9000.7)] {
            let mask = Mask::from_fn(column + 2, 3, |x, y| (x, y) == (column, 1)).unwrap();
            let map = Shape::tiles(mask, cell).unwrap();
            let pose = Pose::at(cell * shift);
            let first = Vec2::new(column as f32, 1.0);
            let corner = |step: Vec2| pose.position() + (first + step) * cell;
            for side in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                // Outward from one of the cell's corners, which is rounded to nearest as a body's box is.
                let outward = 2.0 * side - 1.0;
                for (gap, reaches) in [(0.0, true), (0.1, false)] {
                    let [a, b] = [gap, 0.6].map(|length| corner(side + outward * length));
                    let region = Aabb2::new(a.min(b), a.max(b));
                    assert_eq!(
                        may_reach_into(&map, &pose, &region),
                        reaches,
                        "{cell}, {column}, {side}"
                    );
                }
            }
            assert!(may_reach_into(
                &map,
                &pose,
                &Aabb2::new(Vec2::MIN, Vec2::MAX)
            ));
        }
    }
}
