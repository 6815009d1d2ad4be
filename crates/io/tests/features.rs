//! What a build reads follows its cargo features. CI runs this with all of them and with none.

use jostle_io::{Document, ErrorKind, ReadOptions};

fn assert_read_if(is_on: bool, feature: &str, content: impl AsRef<[u8]>) {
    let read = Document::parse("file", content.as_ref(), &ReadOptions::new());
    if is_on {
        assert_ne!(read.unwrap().bodies(0).count(), 0, "{feature}");
    } else {
        let error = read.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(
            error.to_string().contains(&format!("`{feature}`")),
            "{error}"
        );
    }
}

#[test]
fn a_format_is_read_or_its_feature_is_named() {
    let grid = "type octile\nheight 1\nwidth 2\nmap\n.@\n";
    assert_read_if(cfg!(feature = "table"), "table", "x,y\n1,2\n");
    assert_read_if(
        cfg!(feature = "geojson"),
        "geojson",
        include_str!("io/parks.geojson"),
    );
    assert_read_if(cfg!(feature = "wkt"), "wkt", "POINT (1 2)");
    assert_read_if(
        cfg!(feature = "tiled"),
        "tiled",
        include_str!("io/level.tmx"),
    );
    assert_read_if(cfg!(feature = "grid-map"), "grid-map", grid);
    assert_read_if(cfg!(feature = "png"), "png", include_bytes!("io/pixel.png"));
}
