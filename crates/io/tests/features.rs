//! What a build reads follows its cargo features. CI runs this with all of them, with none and with `tiled`.

use jostle_io::{Document, ErrorKind, ReadOptions};

fn assert_read_if(is_on: bool, feature: &str, content: impl AsRef<[u8]>) {
    let read = Document::parse("file", content.as_ref(), &ReadOptions::new());
    if is_on {
        let document = read.unwrap();
        let count = document.bodies(0).count() + document.bodies3(0).count();
        assert_ne!(count, 0, "{feature}");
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
    let dump = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1\nITEM: ATOMS x y z\n0 0 0";
    assert_read_if(cfg!(feature = "lammps"), "lammps", dump);
    assert_read_if(cfg!(feature = "png"), "png", include_bytes!("io/pixel.png"));
    assert_read_if(
        cfg!(feature = "obj"),
        "obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
    );
    let mut stl = [0; 134];
    stl[80] = 1;
    assert_read_if(cfg!(feature = "stl"), "stl", stl);
    let gltf = r#"{"asset": {}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA"}]}"#;
    assert_read_if(cfg!(feature = "gltf"), "gltf", gltf);
}

#[test]
#[cfg(feature = "tiled")]
fn a_packed_map_is_read_or_its_feature_is_named() {
    let (before, rest) = include_str!("io/level.tmx").split_once("<data").unwrap();
    let (_, after) = rest.split_once("</data>").unwrap();
    // A Zstandard frame with the six tiles 1, 1, 1, 1, 2 and 0.
    let tiles = "KLUv/SAYwQAAAQAAAAEAAAABAAAAAQAAAAIAAAAAAAAA";
    let map = format!("{before}<data encoding='base64' compression='zstd'>{tiles}</data>{after}");
    assert_read_if(cfg!(feature = "tiled-zstd"), "tiled-zstd", map);
}
