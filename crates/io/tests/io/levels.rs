//! What a game needs of a Tiled map: its layers, its tile maps, and what it says about each body.

use std::fs;

use base64::prelude::*;
use jostle::{Pose, Relation, Shape, Vec2, relate};
use jostle_io::{Document, ErrorKind, Property, ReadOptions, Remedy};

use crate::{assert_quiet, assert_warns, bounds, maps, parse, parse_with};

/// Tile 1 is a block, 2 a slope, and 3 has no shape.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="no.png"/>
    <tile id="0" type="stone"><objectgroup><object width="16" height="16"/></objectgroup></tile>
    <tile id="1"><objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile></tileset>"#;

pub const DESCRIBED: &str = r##"<map><objectgroup name="a &amp; b"><properties><property name="depth" type="int" value="3"/></properties><object id="1" name="door" class="exit" width="2" height="2"><properties>
    <property name="locked" type="bool" value="true"/>
    <property name="key" type="object" value="7"/>
    <property name="weight" type="float" value="2.5"/>
    <property name="tint" type="color" value=""/>
    <property name="sign">Keep
&lt;out&gt;</property>
    <property name="lock" type="class" propertytype="Lock"><properties><property name="pins" type="int" value="5"/></properties></property>
    <property name="codes" type="list"><item type="int" value="4"/><item value="x"/></property>
</properties></object></objectgroup></map>"##;

pub const DESCRIBED_AS_JSON: &str = r#"{"tilewidth": 8, "layers": [{"type": "objectgroup", "name": "a & b", "properties": {"depth": 3}, "objects": [
    {"id": 1, "name": "door", "type": "exit", "width": 2, "height": 2, "properties": [
        {"name": "locked", "type": "bool", "value": true},
        {"name": "key", "type": "object", "value": 7},
        {"name": "weight", "type": "float", "value": 2.5},
        {"name": "tint", "type": "color", "value": ""},
        {"name": "sign", "type": "string", "value": "Keep\n<out>"},
        {"name": "lock", "type": "class", "propertytype": "Lock", "value": {"pins": 5}},
        {"name": "codes", "type": "list", "value": [{"type": "int", "value": 4}, {"type": "string", "value": "x"}]}]}]}]}"#;

fn map(content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">{TILESET}{content}</map>"#
    )
}

/// A square layer of blocks.
pub fn filled(side: usize) -> String {
    let data = BASE64_STANDARD.encode(maps::zlib(&1_u32.to_le_bytes().repeat(side * side)));
    map(&format!(
        r#"<layer id="1" width="{side}" height="{side}"><data encoding="base64" compression="zlib">{data}</data></layer>"#
    ))
}

fn ids(document: &Document) -> String {
    let names: Vec<_> = bounds(document).into_iter().map(|(id, _)| id).collect();
    names.join(" ")
}

#[test]
fn what_tiled_may_leave_out_is_not_needed() {
    let object = r#"<objectgroup><object id="1" x="1" y="2" width="3" height="4"/></objectgroup>"#;
    for extra in [
        r#"<properties><property name="tint" type="color" value=""/><property name="n" type="int" value="many"/></properties>"#,
        r#"<tileset firstgid="9" name="empty" tilewidth="0" tileheight="0" tilecount="0" columns="0"/>"#,
        r#"<tileset firstgid="9" name="empty"><grid orientation="orthogonal" width="1" height="1"/></tileset>"#,
        r#"<tileset firstgid="9" source=":/automap-tiles.tsx"/>"#,
        r#"<layer name="bare"/><layer name="blank"><data encoding="csv"/></layer>"#,
        r#"<imagelayer name="sky"><image source=""/></imagelayer><editorsettings><export format="json"/></editorsettings>"#,
    ] {
        let document = parse(
            "a.tmx",
            format!(
                "<!DOCTYPE map SYSTEM 'map.dtd'>{}",
                map(&format!("{extra}{object}"))
            ),
        )
        .unwrap();
        assert_eq!(
            bounds(&document),
            [("1".to_owned(), [1.0, 2.0, 4.0, 6.0])],
            "{extra}"
        );
        assert_quiet(&document);
    }
}

#[test]
fn a_tile_from_an_atlas_has_the_size_of_its_part() {
    let atlas = map(
        r#"<tileset firstgid="10" tilewidth="99" tileheight="99"><tile id="5" x="32" width="8" height="24">
        <image source="atlas.png" width="256" height="256"/><objectgroup><object width="4" height="24"/></objectgroup></tile></tileset>
        <layer id="1" width="1" height="1"><data encoding="csv">15</data></layer>
        <objectgroup><object id="2" gid="15" x="100" y="100" width="16" height="48"/><object id="3" gid="14"/></objectgroup>"#,
    );
    let document = parse("a.tmx", atlas).unwrap();
    assert_eq!(
        bounds(&document),
        [
            ("2".to_owned(), [100.0, 52.0, 108.0, 100.0]),
            ("1:0:0".to_owned(), [0.0, -8.0, 4.0, 16.0])
        ]
    );
    assert_warns(&document, "object 3", None);
}

#[test]
fn properties_keep_their_types_in_both_forms() {
    for content in [DESCRIBED, DESCRIBED_AS_JSON] {
        let document = parse("level", content).unwrap();
        let door = document.tiled_object(0).unwrap();
        let get = |name| door.property(name).unwrap();
        assert_eq!(
            (door.name(), door.class(), door.layer()),
            ("door", "exit", "a & b")
        );
        assert_eq!(
            (get("locked").as_bool(), get("key").as_i64()),
            (Some(true), Some(7))
        );
        assert_eq!(
            (get("weight").as_f64(), get("weight").as_i64()),
            (Some(2.5), None)
        );
        assert_eq!(
            (get("tint").as_str(), get("sign").as_str()),
            (Some(""), Some("Keep\n<out>"))
        );
        assert_eq!(
            get("lock").member("pins").and_then(Property::as_f64),
            Some(5.0)
        );
        assert!(get("lock").members().map(|(name, _)| name).eq(["pins"]));
        let codes = get("codes").as_list().unwrap();
        assert_eq!((codes[0].as_i64(), codes[1].as_str()), (Some(4), Some("x")));
        assert_eq!(door.properties().count(), 7);
        assert_eq!(
            door.layer_property("depth").and_then(Property::as_i64),
            Some(3)
        );
        assert!(document.tiled_object(1).is_none());
    }
}

#[test]
fn an_object_inherits_from_its_template_and_its_tile_in_either_form() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| fs::write(folder.path().join(name), content).unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    write(
        "things.tsj",
        r#"{"tilewidth": 8, "tileheight": 8, "tiles": [{"id": 3, "type": "coin", "image": "c.png", "imagewidth": 4, "imageheight": 6,
            "properties": [{"name": "a", "value": "tile"}, {"name": "b", "value": "tile"}, {"name": "c", "value": "tile"}]}]}"#,
    );
    write(
        "parts/coin.tj",
        r#"{"tileset": {"firstgid": 1, "source": "..\/things.tsj"}, "object": {"gid": 4, "name": "gold",
            "properties": [{"name": "a", "value": "template"}, {"name": "b", "value": "template"}]}}"#,
    );
    write(
        "a.tmx",
        &map(
            r#"<objectgroup><object id="9" x="900" y="900" width="1" height="1"/><object id="2" template="parts/coin.tj" x="900" y="910">
            <properties><property name="a" value="own"/></properties></object></objectgroup>"#,
        ),
    );
    let document = Document::read(folder.path().join("a.tmx"), &ReadOptions::new()).unwrap();
    assert_eq!(
        bounds(&document)[0],
        ("2".to_owned(), [900.0, 904.0, 904.0, 910.0])
    );
    let coin = document.tiled_object(0).unwrap();
    assert_eq!((coin.name(), coin.class()), ("gold", "coin"));
    let values: Vec<_> = coin
        .properties()
        .map(|(_, value)| value.as_str().unwrap())
        .collect();
    assert_eq!(values, ["own", "template", "tile"]);
    assert_eq!(coin.property("b").unwrap().as_str(), Some("template"));
}

#[test]
fn layers_are_chosen_by_name_group_or_path() {
    let layer = |name: &str, id: u32| {
        format!(
            r#"<objectgroup name="{name}"><object id="{id}" width="1" height="1"/></objectgroup>"#
        )
    };
    let level = map(&format!(
        r#"<group name="sky" parallaxx="0.5">{}{}</group><group name="world">{}</group>{}"#,
        layer("clouds", 1),
        layer("things", 2),
        layer("things", 3),
        layer("floor", 4)
    ));
    let read = |options| parse_with("a.tmx", &level, options);
    let all = ReadOptions::new;
    assert_warns(&read(all()).unwrap(), "`sky/clouds`", Some(Remedy::Layers));
    for (options, expected) in [
        (all().with_layers(["floor"]), "4"),
        (all().with_layers(["things"]), "2 3"),
        (all().with_layers(["world/things", "clouds"]), "1 3"),
        (all().without_layers(["sky"]), "3 4"),
        (all().with_layers(["sky"]).without_layers(["clouds"]), "2"),
    ] {
        let document = read(options).unwrap();
        assert_eq!(ids(&document), expected);
        assert_quiet(&document);
    }
    assert_eq!(
        read(all().without_layers(["sky"])).unwrap().summary(),
        Some("layers used: `world/things`, `floor`; ignored: `sky/clouds`, `sky/things`")
    );
    let error = read(all().with_layers(["flor"])).unwrap_err();
    assert!(
        error.kind() == ErrorKind::InvalidOption && error.to_string().contains("`floor`"),
        "{error}"
    );
    assert_eq!(
        parse_with("a.wkt", "POINT (0 0)", all().with_tile_maps(true))
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidOption
    );
}

#[test]
fn a_tile_map_covers_what_its_tiles_did() {
    let level = map(
        r#"<layer id="1" name="ground" class="floor" offsetx="3" offsety="-5"><data encoding="csv">
        <chunk x="-4" y="-2" width="4" height="2">1,2147483649,2,0, 3,536870913,0,1</chunk>
        <chunk x="4" y="0" width="2" height="1">0,1</chunk></data></layer>"#,
    );
    let read = |options: ReadOptions| parse_with("a.tmx", &level, options.with_scale(0.5)).unwrap();
    let covered = |document: &Document| {
        let probes =
            (-40..60).flat_map(|x| (-24..12).map(move |y| Vec2::new(x as f32, y as f32) + 0.25));
        let probe = Shape::circle(0.0).unwrap();
        let meets = |&at: &Vec2| {
            document.bodies(0).any(|body| {
                relate(body.shape(), body.pose(), &probe, Pose::from(at)) != Relation::Apart
            })
        };
        probes.filter(meets).collect::<Vec<_>>()
    };
    let apart = read(ReadOptions::new());
    let merged = read(ReadOptions::new().with_tile_maps(true));
    let solid = read(ReadOptions::new().with_solid_layers(["ground"]));
    assert_eq!(
        (apart.id_count(), apart.tiled_object(0).unwrap().class()),
        (6, "stone")
    );
    assert_eq!([ids(&merged), ids(&solid)], ["1:-2:-2 1:tiles"; 2]);
    assert_eq!(merged.tiled_object(1).unwrap().class(), "floor");
    assert_eq!(covered(&merged), covered(&apart));
    assert_eq!(covered(&solid).len(), covered(&apart).len() + 8 * 8);
}

#[test]
fn what_is_no_map_is_refused_by_name() {
    for (content, part) in [
        ("<svg/>", "`svg`"),
        (TILESET, "`tileset`"),
        (r#"{"type": "tileset", "tilewidth": 8}"#, "`tileset`"),
    ] {
        let error = parse("file", content).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.to_string().contains(part),
            "{error}"
        );
    }
}
