use std::fs;
use std::io::Write;

use base64::prelude::*;
use jostle_io::{Document, ErrorKind, ReadOptions, read_mask};
use png::{BitDepth, ColorType};

use crate::{LEVEL, LEVEL_AS_JSON, bounds, parse};

pub const GRID: &str = "type octile\nheight 2\nwidth 3\nmap\n.@G\nS.T\n";

fn with_data(attributes: &str, bytes: &[u8]) -> String {
    let before = LEVEL.split_once("<data").unwrap().0;
    let after = LEVEL.split_once("</data>").unwrap().1;
    format!(
        "{before}<data encoding=\"base64\" {attributes}>{}</data>{after}",
        BASE64_STANDARD.encode(bytes)
    )
}

/// With an element for each cell, as the oldest maps have.
pub fn as_elements() -> String {
    let tiles =
        [1, 0x8000_0001, 0x4000_0001, 0x2000_0001, 2_u32].map(|gid| format!("<tile gid='{gid}'/>"));
    with_data("", &[]).replace(
        r#"encoding="base64" >"#,
        &format!(">{}<tile/>", tiles.join("\n")),
    )
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The values follow from Tiled's manual: objects turn clockwise about their position, tile objects
/// stand on it, and the three highest bits of a tile flip it.
#[test]
fn a_tiled_map_has_its_objects_and_tiles_where_the_editor_draws_them() {
    let expected = [
        ("1", [0.0, 20.0, 10.0, 50.0]),
        ("2", [0.0, 0.0, 20.0, 20.0]),
        ("3", [5.0, 5.0, 15.0, 15.0]),
        ("4", [200.0, 68.0, 216.0, 76.0]),
        ("5", [7.0, 9.0, 7.0, 9.0]),
        ("1:0:0", [100.0, 50.0, 108.0, 54.0]),
        ("1:0:1", [100.0, 66.0, 104.0, 74.0]),
        ("1:1:0", [124.0, 50.0, 132.0, 54.0]),
        ("1:2:0", [132.0, 62.0, 140.0, 66.0]),
    ];
    let tiles = [1, 0x8000_0001, 0x4000_0001, 0x2000_0001, 2, 0_u32]
        .map(u32::to_le_bytes)
        .concat();
    for level in [
        LEVEL.to_owned(),
        LEVEL_AS_JSON.to_owned(),
        LEVEL_AS_JSON.replace(
            "[1, 2147483649, 1073741825,\n     536870913, 2, 0]",
            &format!(
                r#""{}", "encoding":"base64", "compression":"zlib""#,
                BASE64_STANDARD.encode(zlib(&tiles)).replace('/', "\\/")
            ),
        ),
        as_elements(),
        with_data("", &tiles),
        with_data("compression=\"zlib\"", &zlib(&tiles)),
    ] {
        assert_eq!(
            bounds(&parse("level.tmx", level).unwrap()),
            expected.map(|(id, corners)| (id.to_owned(), corners))
        );
    }
}

#[test]
fn an_infinite_map_reads_its_chunks_tileset_file_and_template() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| fs::write(folder.path().join(name), content).unwrap();
    write(
        "ground.tsx",
        r#"<tileset name="g" tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="no.png" width="8" height="8"/>
        <tile id="0"><objectgroup><object id="1" x="0" y="0" width="8" height="8"/></objectgroup></tile></tileset>"#,
    );
    write(
        "crate.tx",
        r#"<template><object width="6" height="4"/></template>"#,
    );
    write(
        "map.tmx",
        r#"<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8" infinite="1">
        <tileset firstgid="1" source="ground.tsx"/>
        <layer id="1" name="l" width="4" height="4"><data encoding="csv"><chunk x="-18" y="-1" width="2" height="1">0,1</chunk></data></layer>
        <objectgroup id="2"><object id="9" template="crate.tx" x="1" y="2"/></objectgroup></map>"#,
    );
    let read = || Document::read(folder.path().join("map.tmx"), &ReadOptions::new());
    assert_eq!(
        bounds(&read().unwrap()),
        [
            ("9".to_owned(), [1.0, 2.0, 7.0, 6.0]),
            ("1:-17:-1".to_owned(), [-136.0, -8.0, -128.0, 0.0])
        ]
    );

    write(
        "crate.tx",
        r#"<template><object template="crate.tx"/></template>"#,
    );
    assert!(read().is_err());
    fs::remove_file(folder.path().join("ground.tsx")).unwrap();
    assert!(read().unwrap_err().to_string().contains("ground.tsx"));
}

#[test]
fn a_map_that_would_unpack_to_too_much_is_refused() {
    let bomb = with_data("compression=\"zlib\"", &zlib(&vec![0; 1 << 24]));
    assert!(parse("a.tmx", bomb).unwrap_err().line().is_some());
    let huge = LEVEL.replace(
        r#"width="3" height="2""#,
        r#"width="300000" height="200000""#,
    );
    assert_eq!(
        parse("a.tmx", huge).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    assert_eq!(
        parse("a.tmx", LEVEL.replace("orthogonal", "isometric"))
            .unwrap_err()
            .kind(),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_grid_map_is_its_blocked_cells() {
    let body = parse("a.map", GRID.replace('\n', "\r\n"))
        .unwrap()
        .bodies(0)
        .next()
        .unwrap();
    let cells: Vec<bool> = (0..6)
        .map(|cell| body.shape().tile(cell % 3, cell / 3).unwrap())
        .collect();
    assert_eq!(cells, [false, true, false, false, false, true]);
    assert_eq!(
        parse("a.map", GRID.replace("S.T", "S."))
            .unwrap_err()
            .line(),
        Some(6)
    );
}

pub fn png(color: ColorType, depth: BitDepth, transparent: &[u8], pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette([0; 6].as_slice());
    }
    if !transparent.is_empty() {
        encoder.set_trns(transparent);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
    bytes
}

#[test]
fn a_png_of_each_colour_type_is_solid_where_alpha_is_above_127() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (bytes, expected) in [
        (
            png(
                ColorType::Rgba,
                BitDepth::Eight,
                &[],
                &[9, 9, 9, 127, 9, 9, 9, 128],
            ),
            [false, true],
        ),
        (
            png(
                ColorType::GrayscaleAlpha,
                BitDepth::Sixteen,
                &[],
                &[0, 0, 128, 0, 0, 0, 127, 0],
            ),
            [true, false],
        ),
        (
            png(ColorType::Indexed, BitDepth::One, &[0, 255], &[0b0100_0000]),
            [false, true],
        ),
        (
            png(ColorType::Grayscale, BitDepth::Eight, &[0, 7], &[7, 8]),
            [false, true],
        ),
        (
            png(ColorType::Rgb, BitDepth::Eight, &[], &[0; 6]),
            [true, true],
        ),
    ] {
        fs::write(file.path(), bytes).unwrap();
        let mask = read_mask(file.path()).unwrap();
        assert_eq!([mask.get(0, 0), mask.get(1, 0)], expected);
    }
}
