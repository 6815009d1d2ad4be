//! glTF.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jostle_io::{Document, ErrorKind, ReadOptions};
use serde_json::{Value, json};

use crate::meshes::{Corners, assert_refused, meshes};
use crate::parse;

const SQUARE: [[f32; 3]; 4] = [
    [0.0, 0.0, 0.0],
    [1.0, 0.0, 0.0],
    [1.0, 1.0, 0.0],
    [0.0, 1.0, 0.0],
];

/// The corners of the square, and then four indices.
fn buffer() -> Vec<u8> {
    let corners = SQUARE
        .as_flattened()
        .iter()
        .flat_map(|number| number.to_le_bytes());
    corners.chain([0, 1, 3, 2]).collect()
}

/// One triangle, and a texture that is not there.
fn scene() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "sail"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"normalTexture": {"index": 7}}],
        "images": [{"uri": "gone.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 4}],
        "buffers": [{"byteLength": 52, "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(buffer()))}],
    })
}

/// The scene's text, with the value at each JSON pointer replaced or added.
pub fn edited(edits: Value) -> String {
    let mut scene = scene();
    for (pointer, value) in edits.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        scene.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    scene.to_string()
}

pub fn glb() -> Vec<u8> {
    let mut text = edited(json!({"/buffers/0/uri": null})).into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let chunks = [
        &word(text.len())[..],
        b"JSON",
        &text,
        &word(52),
        b"BIN\0",
        &buffer(),
    ]
    .concat();
    [b"glTF", &word(2)[..], &word(12 + chunks.len()), &chunks].concat()
}

fn of_square(corners: [usize; 3]) -> Corners {
    corners.map(|corner| SQUARE[corner])
}

fn triangles(edits: Value) -> Vec<Corners> {
    meshes(&parse("a.gltf", edited(edits)).unwrap()).remove(0).1
}

#[test]
fn the_buffer_may_be_in_a_chunk_a_uri_or_a_file() {
    let expected = [("sail".to_owned(), vec![of_square([0, 1, 3])])];
    let text = edited(json!({}));
    for content in [glb(), format!("\u{feff}{text}").into(), text.into()] {
        for name in ["A.GLB", "A.GLTF", "unnamed"] {
            assert_eq!(meshes(&parse(name, &content).unwrap()), expected);
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gltf");
    fs::write(&path, edited(json!({"/buffers/0/uri": "my%20data.bin"}))).unwrap();
    let read = || Document::read(&path, &ReadOptions::new());
    assert!(
        read()
            .unwrap_err()
            .to_string()
            .contains("`my data.bin` is not beside")
    );
    fs::write(folder.path().join("my data.bin"), buffer()).unwrap();
    assert_eq!(meshes(&read().unwrap()), expected);
}

#[test]
fn the_default_scenes_nodes_place_their_meshes() {
    let text = edited(json!({
        "/scene": 1,
        "/scenes": [{}, {"nodes": [0, 2]}],
        "/nodes": [
            {"children": [1], "translation": [10, 0, 0], "rotation": [0, 0, 2, 0], "scale": [2, 3, 1]},
            {"mesh": 0, "name": "sail", "translation": [1, 0, 5]},
            {"mesh": 0, "name": "sail", "skin": 0, "matrix": [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 7, 0, 1]},
            {"mesh": 0, "name": "unused"},
        ],
    }));
    let document = parse("a.gltf", text).unwrap();
    let expected = [
        (
            "sail".into(),
            vec![[[8.0, 0.0, 5.0], [6.0, 0.0, 5.0], [8.0, -3.0, 5.0]]],
        ),
        (
            "sail#2".into(),
            vec![[[0.0, 7.0, 0.0], [0.0, 7.0, 1.0], [0.0, 8.0, 0.0]]],
        ),
    ];
    assert_eq!(meshes(&document), expected);
    assert_eq!(
        document.warnings(),
        [
            "skins are passed over (1)",
            "other scenes are passed over (1)"
        ]
    );
}

#[test]
fn a_far_node_keeps_its_precision() {
    let text = edited(json!({"/nodes/0/translation": [100_000_000.25, 0, 0]}));
    let document = parse("a.gltf", text).unwrap();
    let x = |corner: [f32; 3]| f64::from(corner[0]) + document.origin().x - 1e8;
    assert_eq!(meshes(&document)[0].1[0].map(x), [0.25, 1.25, 0.25]);
}

#[test]
fn strips_fans_and_plain_lists_are_triangles() {
    let strip = json!({"/meshes/0/primitives/0/mode": 5, "/accessors/1/count": 4});
    assert_eq!(triangles(strip), [[0, 1, 3], [1, 2, 3]].map(of_square));
    let fan = json!({"/meshes/0/primitives/0/mode": 6, "/meshes/0/primitives/0/indices": null});
    assert_eq!(triangles(fan), [[1, 2, 0], [2, 3, 0]].map(of_square));
    let list = json!({"/meshes/0/primitives/0/indices": null, "/accessors/0/count": 3, "/accessors/0/byteOffset": 12});
    assert_eq!(triangles(list), [of_square([1, 2, 3])]);
}

#[test]
fn sparse_quantized_and_instanced_data_count() {
    // The second corner becomes the third.
    let sparse = json!({"/accessors/0/sparse": {
        "count": 1,
        "indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 24},
    }});
    assert_eq!(triangles(sparse), [of_square([0, 2, 3])]);

    // The last two bytes of 1.0 are 128 and 63.
    let quantized = json!({
        "/extensionsRequired": ["KHR_mesh_quantization", "KHR_materials_unlit"],
        "/accessors/0/componentType": 5120,
        "/accessors/0/normalized": true,
        "/bufferViews/0/byteStride": 12,
    });
    assert_eq!(
        triangles(quantized),
        [[[0.0; 3], [0.0, 0.0, -1.0], [0.0; 3]]]
    );

    let instanced = json!({"/nodes/0/extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}});
    let firsts: Vec<_> = triangles(instanced)
        .iter()
        .map(|corners| corners[0])
        .collect();
    assert_eq!(firsts, SQUARE);
}

#[test]
fn a_bad_scene_is_refused_with_its_cause() {
    for (edits, cause) in [
        (
            json!({"/accessors/0/count": 3}),
            "index 3, but there are 3 vertices",
        ),
        (
            json!({"/accessors/0/count": u64::MAX}),
            "its buffer view holds 4",
        ),
        (
            json!({"/accessors/0/byteOffset": u64::MAX}),
            "its buffer view holds 0",
        ),
        (json!({"/accessors/0/type": "VEC2"}), "accessor 0: its type"),
        (json!({"/accessors/1/count": 4}), "no multiple of three"),
        (json!({"/accessors/1/bufferView": null}), "no data"),
        (
            json!({"/bufferViews/1/byteLength": 5}),
            "buffer 0 is cut short",
        ),
        (
            json!({"/buffers/0/uri": format!("data:;base64,{}", STANDARD.encode([&[255; 4], &buffer()[4..]].concat()))}),
            "NaN",
        ),
        (json!({"/buffers/0/uri": "data:;base64,!"}), "base64"),
        (json!({"/nodes/0/mesh": 1}), "no mesh with the index 1"),
        (json!({"/nodes/0/rotation": [0, 0, 0, 0]}), "zero"),
        (json!({"/nodes/0/children": [0]}), "cycle"),
        (json!({"/nodes/0/children": [0], "/scenes": []}), "cycle"),
        (
            json!({"/meshes/0/primitives/0/mode": 1}),
            "no triangle; points and lines",
        ),
    ] {
        assert_refused("a.gltf", edited(edits), ErrorKind::Broken, cause);
    }
    for (edits, cause) in [
        (
            json!({"/extensionsRequired": ["KHR_draco_mesh_compression"]}),
            "without compression",
        ),
        (
            json!({"/extensionsRequired": ["EXT_meshopt_compression"]}),
            "without compression",
        ),
        (
            json!({"/buffers/0/uri": "https://example.invalid/a.bin"}),
            "remote",
        ),
    ] {
        assert_refused("a.gltf", edited(edits), ErrorKind::Unsupported, cause);
    }
    assert_refused(
        "a.gltf",
        &edited(json!({}))[..200],
        ErrorKind::Broken,
        "cut short",
    );
    for len in 8..glb().len() {
        assert_refused("a.glb", &glb()[..len], ErrorKind::Broken, "cut short");
    }
}

#[test]
fn a_small_file_cannot_ask_for_endless_copies() {
    let text = edited(json!({
        "/scenes": [],
        "/nodes": vec![json!({"mesh": 0}); 4000],
        "/meshes/0/primitives": vec![json!({"attributes": {"POSITION": 0}, "indices": 1}); 4000],
    }));
    assert_refused("a.gltf", text, ErrorKind::TooLarge, "16000000 triangles");
}
