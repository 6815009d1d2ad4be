use jostle_io::ErrorKind;

use crate::{PARKS, bounds, contacts, parse};

pub const PARKS_AS_WKT: &str = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (3 3, 3 6, 6 6, 6 3, 3 3))
point z (4.5 4.5 120)
SRID=4326;MULTIPOLYGON (((8 8, 11 8, 11 11, 8 8)),
    ((20 0, 21 0, 21 1, 20 0)))
GEOMETRYCOLLECTION (LINESTRING (9 1, 19 1))";

#[test]
fn holes_multi_geometries_and_collections_are_one_body_each() {
    for document in [
        parse("parks.json", PARKS).unwrap(),
        parse("parks.txt", PARKS_AS_WKT).unwrap(),
    ] {
        assert_eq!(contacts(&document), ["0 2 overlapping", "0 3 touching"]);
        assert_eq!(bounds(&document)[2].1, [8.0, 0.0, 21.0, 11.0]);
        assert!(document.warnings().is_empty());
    }
}

#[test]
fn a_crossed_polygon_warns_by_name_and_is_read_by_the_even_odd_rule() {
    let bow_tie = r#"{"type": "Feature", "properties": {"NAME": "Bowtia"}, "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [4, 4], [4, 0], [0, 4], [0, 0]]]}}
        {"type": "Point", "coordinates": [0.5, 2]} {"type": "Point", "coordinates": [2, 0.5]}"#;
    let document = parse("a.geojson", bow_tie).unwrap();
    assert_eq!(contacts(&document), ["0 1 overlapping"]);
    assert!(
        document.warnings()[0].contains("Bowtia") && document.warnings()[0].contains("even-odd")
    );
}

#[test]
fn a_ring_that_collapses_warns_and_stays() {
    let document = parse(
        "a.wkt",
        "POLYGON ((100 50, 100.000000001 50, 100 50.000000001, 100 50))\nPOINT (0 0)",
    )
    .unwrap();
    assert_eq!(bounds(&document)[0].1, [100.0, 50.0, 100.0, 50.0]);
    assert!(document.warnings()[0].contains("line 1"));
}

#[test]
fn broken_geometry_is_refused_with_its_line() {
    for (name, content) in [
        ("a.wkt", "POINT (1 2)\nPOLYGON ((0 0, 1 0"),
        ("a.wkt", "POINT (1 2)\nPOINT (x 1)"),
        ("a.geojson", "{\"type\": \"Point\",\n\"coordinates\": [1, }"),
    ] {
        let error = parse(name, content).unwrap_err();
        assert_eq!(
            (error.kind(), error.line()),
            (ErrorKind::Broken, Some(2)),
            "{error}"
        );
    }
}

#[test]
fn deep_nesting_is_refused_with_its_limit() {
    let wkt = "GEOMETRYCOLLECTION (".repeat(100_000);
    let json = r#"{"type": "GeometryCollection", "geometries": ["#.repeat(100_000);
    let tmx = format!("<map>{}", "<group>".repeat(100_000));
    for (name, content) in [("a.wkt", wkt), ("a.geojson", json), ("a.tmx", tmx)] {
        let error = parse(name, content).unwrap_err();
        assert!(
            error.kind() == ErrorKind::TooLarge && error.to_string().contains("limit"),
            "{error}"
        );
    }
}
