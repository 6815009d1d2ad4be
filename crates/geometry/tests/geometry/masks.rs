use glam::{IVec2, UVec2, Vec2};
use jostle_geometry::plane::{Border, trace};
use jostle_geometry::{Mask, Pose, Shape, ShapeError};
use proptest::prelude::*;

use crate::{area_of_pieces, seeded, signed_area};

fn mask() -> impl Strategy<Value = Mask> {
    (0_u32..150, 0_u32..10, 0.01..0.99).prop_flat_map(|(width, height, share)| {
        let cells = prop::collection::vec(prop::bool::weighted(share), (width * height) as usize);
        cells.prop_map(move |cells| Mask::from_bools(width, height, &cells).unwrap())
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn overlap_agrees_with_a_loop_over_pixels(a in mask(), b in mask(), x in -150..150, y in -6..6) {
        let pixels = (0..a.height()).flat_map(|row| (0..a.width()).map(move |column| UVec2::new(column, row)));
        let shared: Vec<_> = pixels.filter(|p| a.get(p.x, p.y) && b.get((p.x as i32 - x) as u32, (p.y as i32 - y) as u32)).collect();
        let offset = IVec2::new(x, y);
        prop_assert_eq!(a.overlap_area(&b, offset), shared.len() as u64);
        prop_assert_eq!(a.first_overlap(&b, offset), shared.first().copied());
        prop_assert_eq!(a.overlaps(&b, offset), !shared.is_empty());
        prop_assert!(!a.overlaps(&b, IVec2::MAX) && !a.overlaps(&b, IVec2::MIN));
    }

    #[test]
    fn pieces_and_borders_follow_changes(mut mask in mask(), changes in prop::collection::vec((0_u32..150, 0_u32..10, any::<bool>()), 0..40)) {
        let mut shape = Shape::mask(mask.clone()).unwrap();
        for (x, y, is_solid) in changes {
            prop_assert_eq!(shape.set_tile(x, y, is_solid), mask.set(x, y, is_solid));
        }
        prop_assert_eq!(&shape, &Shape::mask(mask.clone()).unwrap());
        prop_assert_eq!(area_of_pieces(&shape), mask.area() as f64);
        let [Border::Rings(rings)] = &trace(&shape)[..] else { panic!() };
        prop_assert_eq!(rings.iter().map(|ring| signed_area(ring)).sum::<f64>(), mask.area() as f64);
        prop_assert!((area_of_pieces(&shape.transformed(Pose::new(Vec2::ONE, 0.4)).unwrap()) - mask.area() as f64).abs() < 0.01);
    }
}

#[test]
fn alpha_above_127_is_solid() {
    assert_eq!(
        Mask::from_alpha(3, 1, &[127, 128, 255]),
        Mask::from_bools(3, 1, &[false, true, true])
    );
}

#[test]
fn bad_sizes_are_refused() {
    assert!(matches!(
        Mask::from_bools(2, 2, &[true]),
        Err(ShapeError::MaskLength { len: 1, .. })
    ));
    assert!(matches!(
        Mask::from_fn(1 << 20, 1 << 20, |_, _| true),
        Err(ShapeError::MaskTooLarge { .. })
    ));
    let mask = Mask::from_fn(4, 4, |_, _| true).unwrap();
    for size in [0.0, f32::NAN, f32::MAX] {
        assert!(matches!(
            Shape::tiles(mask.clone(), Vec2::splat(size)),
            Err(ShapeError::InvalidCellSize(_))
        ));
    }
}
