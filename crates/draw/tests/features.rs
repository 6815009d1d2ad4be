//! What a build saves follows its cargo features. CI runs this with `png` and without.

use std::path::Path;

use jostle_draw::{DrawError, Drawing};

#[test]
fn a_png_is_saved_or_its_feature_is_named() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("features.png");
    let saved = Drawing::of(&jostle::World::new()).picture().save(&path);
    if cfg!(feature = "png") {
        saved.unwrap();
        assert!(std::fs::read(path).unwrap().starts_with(b"\x89PNG"));
    } else {
        assert!(matches!(saved, Err(DrawError::NoPngFeature { .. })));
    }
}
