use std::fs;

use jostle_io::{Document, ErrorKind, ReadOptions, Remedy};

use crate::{PARKS, assert_quiet, assert_warns, bounds, contacts, parse, parse_with};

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
        (
            "a.geojson",
            "\n{\"type\": \"FeatureCollection\", \"Features\": []}",
        ),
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

fn collection(extra: &str, features: &[(&str, &str)]) -> String {
    let feature = |(properties, geometry): &(&str, &str)| {
        format!(r#"{{"type": "Feature", "properties": {properties}, "geometry": {geometry}}}"#)
    };
    let features: Vec<_> = features.iter().map(feature).collect();
    format!(
        "{{\"type\": \"FeatureCollection\", {extra} \"features\": [\n{}]}}",
        features.join(",\n")
    )
}

const LINE: &str = r#"{"type": "LineString", "coordinates": [[1, 2], [3, 4]]}"#;

#[test]
fn empty_members_and_heights_change_nothing() {
    for content in [
        "LINESTRING (1 2 9, 3 4 9)",
        "LINESTRING(1 2 9 8,3 4 NaN 8)",
        "linestringm (1 2 9, 3 4 9)",
        "\"LINESTRING ZM (+1 2e0 9 8, 3. 4 9 8)\"",
        "MULTIPOINT (EMPTY, (1 2), 3 4)",
        "MULTILINESTRING Z (EMPTY, (1 2 0, 3 4 0))",
        "MULTIPOLYGON (EMPTY, ((1 2, 3 2, 3 4, 1 2), EMPTY), (EMPTY))",
        "GEOMETRYCOLLECTION (POINT EMPTY, POINT Z (1 2 3), POINT (3 4), POINT Z (NaN NaN NaN), GEOMETRYCOLLECTION EMPTY)",
        r#"{"type": "MultiPoint", "coordinates": [[], [1, 2, null], [3, 4, 5, 6]], "bbox": null}"#,
        r#"{"type": "MultiPolygon", "coordinates": [[], [[]], [[[1, 2], [3, 2], [3, 4], [1, 2]], []]], "crs": null}"#,
        &format!(
            r#"{{"type": "GeometryCollection", "geometries": [null, {{"type": "Point", "coordinates": null}}, {LINE}]}}"#
        ),
        &format!(r#"[{{"type": "Feature", "id": null, "geometry": {LINE}}}]"#),
        &collection("", &[("[]", LINE)]),
    ] {
        let name = if content.starts_with('"') {
            "a.wkt"
        } else {
            "file"
        };
        let document = parse(name, content).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            bounds(&document),
            [("0".to_owned(), [1.0, 2.0, 3.0, 4.0])],
            "{content}"
        );
        assert_quiet(&document);
    }
    for empty in [
        "null",
        "{}",
        r#"{"type": "Point", "coordinates": []}"#,
        r#"{"type": "Polygon", "coordinates": [[]]}"#,
    ] {
        let document = parse("file", collection("", &[("{}", empty), ("{}", LINE)])).unwrap();
        assert_eq!(bounds(&document)[0].0, "1");
        assert_warns(&document, "feature 0 has no geometry", None);
    }
}

#[test]
fn a_missing_comma_is_not_taken_for_heights() {
    for content in [
        "LINESTRING (0 0 1 1, 2 2)",
        "LINESTRING (0 0 1 1)",
        "POINT (1,5 2,5)",
        "POINT Z (1 2)",
        "POINT (1 2 3 4 5)",
    ] {
        assert_eq!(
            parse("a.wkt", content).unwrap_err().kind(),
            ErrorKind::Broken,
            "{content}"
        );
    }
}

#[test]
fn an_error_names_its_feature() {
    for geometry in [
        r#"{"type": "Polygon", "coordinates": [[0, 0], [1, 0], [0, 1]]}"#,
        r#"{"type": "Point", "coordinates": [1]}"#,
        r#"{"type": "Point", "coordinates": [NaN, 1]}"#,
        r#"{"type": "LineString", "coordinates": [[0, 0], [], [1, 1]]}"#,
        r#"{"type": "Circle"}"#,
        r#"{"type": "Point", "coordinate": [1, 1]}"#,
        r#"{"type": "GeometryCollection"}"#,
        r#"{"x": 1, "y": 2}"#,
        "\"POINT (1 2)\"",
    ] {
        let error = parse("file", collection("", &[("{}", LINE), ("{}", geometry)])).unwrap_err();
        assert!(
            error.to_string().contains("feature 1") && error.line() == Some(3),
            "{error}"
        );
    }
}

#[test]
fn a_property_can_be_the_id() {
    let content = collection(
        "",
        &[
            (r#"{"code": 20, "kind": "road", "note": "x"}"#, LINE),
            (r#"{"code": "B", "kind": "road"}"#, LINE),
        ],
    );
    let read = |name| parse_with("file", &content, ReadOptions::new().with_id_property(name));
    assert_eq!(contacts(&read("code").unwrap()), ["20 B touching"]);
    assert_eq!(
        read("code").unwrap().summary(),
        Some("ids: the property `code`; properties ignored: `kind`, `note`")
    );
    for (name, part) in [
        ("kind", "feature 1 has the `kind`"),
        ("note", "feature 1 has no"),
        ("Code", "`code`, `kind`, `note`"),
    ] {
        let error = read(name).unwrap_err();
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn wkb_and_curves_are_refused_by_name() {
    let hex = "0101000020E6100000000000000000F03F000000000000F03F";
    for (content, part) in [
        (hex.to_owned(), "WKB"),
        (format!("POINT (1 1)\n\\x{hex}"), "WKB"),
        (format!("id,geom\n1,{hex}\n"), "WKB"),
        ("\x01\x01\0\0\0".to_owned() + &"\0".repeat(16), "WKB"),
        (
            "CIRCULARSTRING (0 0, 1 1, 2 0)".to_owned(),
            "CIRCULARSTRING",
        ),
        (r#"{"type": "Topology"}"#.to_owned(), "TopoJSON"),
    ] {
        let error = parse("file", content).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.to_string().contains(part),
            "{error}"
        );
    }
}

#[test]
fn files_that_do_not_belong_together_get_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["first", "second"].map(|name| folder.path().join(name));
    let second_of = |first: &str, second: &str, options: &ReadOptions| {
        fs::write(&paths[0], first).unwrap();
        fs::write(&paths[1], second).unwrap();
        Document::read_together(&paths, options).unwrap().remove(1)
    };
    let in_system = |name: &str| {
        collection(
            &format!(r#""crs": {{"type": "name", "properties": {{"name": "{name}"}}}},"#),
            &[("{}", LINE)],
        )
    };
    let mercator = in_system("urn:ogc:def:crs:EPSG::3857");
    let plain = ReadOptions::new();
    for (first, unlike, alike) in [
        (&mercator[..], LINE, "SRID=3857;POINT (1 1)"),
        (&mercator, "lon,lat\n1,1\n", "easting,northing\n1,1\n"),
        (
            LINE,
            "SRID=32632;POINT (1 1)",
            &in_system("urn:ogc:def:crs:OGC:1.3:CRS84"),
        ),
        (LINE, "easting,northing\n1,1\n", "x,y\n1,1\n"),
        (LINE, "POINT (500000 4500000)", "POINT (500 4500)"),
    ] {
        assert_warns(&second_of(first, unlike, &plain), "reference system", None);
        assert_quiet(&second_of(first, alike, &plain));
    }
    assert_warns(
        &second_of("t,x,y,r\n0,0,0,1\n", "t,x,y\n0.01,0,0\n", &plain),
        "shares no frame",
        None,
    );
    assert_warns(
        &parse("file", "SRID=4326;POINT (1 1)\nSRID=3857;POINT (1 1)").unwrap(),
        "mixes",
        None,
    );
    assert_warns(
        &parse("file", "POINT (1 1)").unwrap(),
        "points",
        Some(Remedy::Radius),
    );
    // The columns are for the table alone.
    assert_eq!(
        second_of(LINE, "7 1 2\n", &plain.with_columns(["id", "x", "y"]))
            .name(0)
            .to_string(),
        "7"
    );
}
