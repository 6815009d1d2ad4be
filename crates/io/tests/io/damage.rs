//! Damaged files are read or refused, and what is read can go into a world.

use jostle::World3;
use jostle_io::{Document, ReadOptions};
use png::{BitDepth, ColorType};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{
    LEVEL, LEVEL_AS_JSON, PARKS, contacts, dumps, geometry, levels, maps, meshes, scenes, tables,
    trajectories,
};

const SCRAPS: [&str; 38] = [
    "",
    "\n",
    "\r",
    ",",
    ";",
    "\t",
    " ",
    "\"",
    "#",
    "-",
    ".",
    "0",
    "9",
    "e38",
    "e-45",
    "e999",
    "NaN",
    "4294967295",
    "(",
    ")",
    "[",
    "]",
    "{",
    "<",
    "/>",
    "EMPTY",
    "\0",
    "é",
    "\u{feff}",
    "x,y",
    ":",
    "}",
    "null",
    "&amp;",
    "&#0;",
    "Z",
    "/",
    "\\",
];

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let shapes = "# id;x;y;w;h;angle;layer\na;0,5;1;2;3;0,4;k\nb;1;1;2;;;l\n";
    let drawn = "name,wkt,r\na,\"POLYGON ((0 0, 2 0, 2 2, 0 0))\",\nb,POINT (1 1),2\n";
    let scene = scenes::edited(serde_json::json!({"/nodes/0/rotation": [0, 0.6, 0, 0.8]}));
    let times =
        "t;id;x;y\n2024-01-31T09:30:00.5+01:00;a;0;0\n31.01.2024 9:30 PM;a;1;1\n25:00:00;b;1;1\n";
    let dates = "t,x,y\n1/31/2024 9:30,0,0\n31-Jan-2024,0,0\n";
    let elements = maps::as_elements();
    let packed = levels::filled(3);
    let texts = [
        ("a.csv", times),
        ("a.csv", dates),
        ("a.csv", trajectories::SUMO),
        ("a.csv", trajectories::TRACKMATE),
        ("a.csv", trajectories::INTERACTION),
        (
            "a.wkt",
            "MULTIPOINT Z (EMPTY, (1 2 3), 4 5 6) MULTIPOLYGON (EMPTY, ((1 2, 3 2, 3 4, 1 2)))",
        ),
        ("a.tmj", LEVEL_AS_JSON),
        ("a.tmj", levels::DESCRIBED_AS_JSON),
        ("a.tmx", levels::DESCRIBED),
        ("a.tmx", &elements),
        ("a.tmx", &packed),
        ("a.csv", tables::CLEAN),
        ("a.csv", shapes),
        ("a.csv", drawn),
        ("a.geojson", PARKS),
        ("a.wkt", geometry::PARKS_AS_WKT),
        ("a.tmx", LEVEL),
        ("a.map", maps::GRID),
        ("a.lammpstrj", dumps::DUMP),
        ("a.obj", meshes::OBJECTS),
        (
            "a.obj",
            "v 0 0 0\nv 4 0 1\nv 4 4 0\nv 3 1 0\nv 0 4 0\nf -5 2 3 4 5\n",
        ),
        ("a.stl", meshes::SOLID),
        ("a.gltf", &scene),
    ];
    let image = maps::png(ColorType::Rgba, BitDepth::Eight, &[], &[200; 8]);
    texts
        .into_iter()
        .map(|(name, text)| (name, text.into()))
        .chain([
            ("a.png", image),
            (
                "a.csv",
                times.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
            ("a.stl", meshes::binary_stl("solid ", &[meshes::FIN; 2])),
            ("a.glb", scenes::glb()),
        ])
        .collect()
}

fn world_of_meshes(document: &Document) -> World3 {
    let mut world = World3::new();
    for body in document.bodies3(0) {
        world.insert(body).unwrap();
    }
    world.detect().unwrap();
    world
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60_000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_never_panics(
        (name, mut content) in select(samples()),
        cuts in prop::collection::vec((any::<Index>(), 0..4_usize, select(&SCRAPS[..]), prop::option::weighted(0.1, any::<u8>())), 1..4),
        skips_bad_rows: bool,
        has_tile_maps: bool,
    ) {
        for (at, len, scrap, byte) in cuts {
            let at = at.index(content.len());
            content.splice(at..content.len().min(at + len), scrap.bytes().chain(byte));
        }
        let options = ReadOptions::new().with_skip_bad_rows(skips_bad_rows).with_tile_maps(has_tile_maps && name.starts_with("a.tm"));
        match Document::parse(name, &content, &options) {
            Ok(document) if document.format().is_mesh() => prop_assert_eq!(world_of_meshes(&document).len(), document.id_count()),
            Ok(document) => prop_assert!(contacts(&document).len() <= document.id_count().pow(2) / 2),
            Err(error) => prop_assert!(error.to_string().starts_with(name), "{error}"),
        }
    }
}
