use jostle_io::{ErrorKind, ReadError, ReadOptions, Remedy};

use crate::{dumps, levels, parse, parse_with, table};

#[track_caller]
fn assert_past_limit(error: ReadError, limit: &str) {
    assert!(
        error.kind() == ErrorKind::TooLarge && error.to_string().contains(limit),
        "{error}"
    );
}

#[test]
fn a_header_may_be_so_far_down_and_so_long() {
    let below = |lines: usize| format!("{}x,y\n1,2\n", "# remark\n".repeat(lines));
    assert_eq!(table(below(10_000)).id_count(), 1);
    for lines in [10_001, 50_000] {
        assert_past_limit(parse("t.csv", below(lines)).unwrap_err(), "10000 lines");
    }
    let name = "n".repeat((1 << 20) - 4);
    assert_eq!(table(format!("{name},x,y\n0,1,2\n")).id_count(), 1);
    for header in [
        format!("{name}é,x,y"),
        format!("x,y,{name}é"),
        format!("{name}{name},x,y"),
    ] {
        assert_past_limit(
            parse("t.csv", format!("{header}\n0,1,2\n")).unwrap_err(),
            "1 MiB",
        );
    }
}

#[test]
fn each_format_keeps_to_the_memory_limit() {
    let many = |head: &str, item: &str, count: usize, tail: &str| {
        format!("{head}{}{tail}", item.repeat(count))
    };
    let steps = (0..30_000)
        .map(|step| dumps::DUMP.replace("TIMESTEP\n", &format!("TIMESTEP\n{step}00000")));
    for (name, content) in [
        ("a.csv", many("x,y\n", "1,1\n", 200_000, "")),
        ("a.csv", many("x,y,note\n1,1,", "long ", 400_000, "")),
        ("a.lammpstrj", steps.collect()),
        ("a.wkt", many("", "POINT(1 1)", 20_000, "")),
        ("a.wkt", many("LINESTRING(", "0 0,1 1,", 20_000, "2 2)")),
        ("a.wkt", many("POINT(1 1)", " ", 600_000, "")),
        (
            "a.geojson",
            many("", r#"{"type":"Point","coordinates":[0,0]}"#, 10_000, ""),
        ),
        (
            "a.tmx",
            many(
                "<map><objectgroup>",
                "<object/>",
                20_000,
                "</objectgroup></map>",
            ),
        ),
        ("a.tmx", levels::filled(100)),
    ] {
        let error = parse_with(
            name,
            &content,
            ReadOptions::new().with_memory_limit(4_000_000),
        )
        .unwrap_err();
        assert_eq!(error.remedies()[0], Remedy::MemoryLimit, "{error}");
        assert_past_limit(error, "0.004 GB");
        parse(name, &content).unwrap();
    }
}

#[test]
fn a_huge_layer_is_refused_as_tiles_and_read_as_a_tile_map() {
    let map = levels::filled(4096);
    assert!(
        parse("a.tmx", &map)
            .unwrap_err()
            .remedies()
            .contains(&Remedy::TileMaps)
    );
    let document = parse_with("a.tmx", &map, ReadOptions::new().with_tile_maps(true)).unwrap();
    assert_eq!(
        crate::bounds(&document),
        [("1:tiles".to_owned(), [0.0, 0.0, 65_536.0, 65_536.0])]
    );
}
