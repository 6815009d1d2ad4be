use jostle::{ShapeKind3, Vec3};
use jostle_io::{DecimalMark, Document, ErrorKind, ReadOptions, Remedy};

use crate::{assert_quiet, assert_warns, bounds, contacts, parse, parse_with, rows, table};

pub const CLEAN: &str = "frame,id,x,y\n0,1,0.5,1.25\n0,2,-3,4\n1,1,0.75,1.5\n";

#[test]
fn ordinary_files_read_like_the_clean_one() {
    let expected = ["0 1 [0.5, 1.25]", "0 2 [-3, 4]", "1 1 [0.75, 1.5]"];
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let texts = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace('\n', "\n,,,\n\n"),
        CLEAN.trim_end().to_owned(),
        format!("{CLEAN}(3 rows)\n"), format!("frame,id,y,x\n{CLEAN}"),
        CLEAN.replace("x,y\n", "x,y\n# 5\",a,\"b\n"),
        format!("# Particle x y positions\n{}", CLEAN.replace(',', " ").replace("frame", "t")),
        format!("Trial X Y results\n# {}", CLEAN.replace(',', " ")),
        "\"frame\" \"id\" \"x\" \"y\"\n\"1\" 0 1 0.5 1.25\n\"2\" 0 2 -3 4\n\"3\" 1 1 0.75 1.5\n".to_owned(),
        "frame,y,x,frame,particle\n0,1.25,0.5,0,1\n0,4,-3,0,2\n1,1.5,0.75,1,1\n".to_owned(),
        CLEAN.replace("x,y\n", "x,y\ns,,m,m\n"),
        CLEAN.replace("x,y\n", "x,y\n-,-,-,-\n"),
        CLEAN.replace("x,y\n", "x,y\n# x, y in metres\n,,[a.u.],[a.u.]\n"),
        CLEAN.replace(',', " | ").replace("y\n", "y\n------+----+---+---\n"),
        format!("# frame id x y\n# x y in metres\n{}", &CLEAN.replace(',', " ")[13..]),
        "frame,id,x,y\ns,,m,m\n0,1,0.5,1.25\n0,2,-3,4\n\u{feff}frame,id,x,y\ns,,m,m\n1,1,0.75,1.5\n".to_owned(),
        format!("Trial 7, east gate\n\n# filmed at 25 fps\n{CLEAN}"),
        "Y/m,POS_X,Time (s),Agent ID,note\n1.5,0.75,1,1.0,\"a, b\"\n4,-3,0,2.0,\n1.25,0.5,0,1.0,c\n".to_owned(),
        "# a comment\n# id frame x/m y/m z/m\n1\t0\t0.5\t1.25\t1.8\n1\t1\t0.75\t1.5\t1.8\n2\t0\t-3\t4\t1.7\n".to_owned(),
        "frame,id,x,y\n0,1,\"0,5\",\"1,25\"\n0,2,-3,4\n1,1,\"0,75\",\"1,5\"\n".to_owned(),
    ];
    let wide = [
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
    ];
    for content in texts.map(String::into_bytes).into_iter().chain(wide) {
        let shown = String::from_utf8_lossy(&content);
        let document =
            parse("t.csv", &content).unwrap_or_else(|error| panic!("{error} in {shown:?}"));
        assert_eq!(rows(&document), expected, "{shown:?}");
    }
}

#[test]
fn broken_and_ambiguous_tables_name_the_line_and_the_remedy() {
    use ErrorKind::{Ambiguous, Broken, TooLarge};
    use Remedy::{Columns, DateOrder, Scale, SkipBadRows};
    for (content, kind, line, part, remedy) in [
        ("0 1 2.5 3\n", Ambiguous, 1, "begins with a row", Columns),
        (
            "Run 3\nid,x_est,y_est\n,m,m\n1,0,0\n",
            Ambiguous,
            2,
            "`id`, `x_est`, `y_est`",
            Columns,
        ),
        (
            "x,y\n1,2\n3,four\n",
            Broken,
            3,
            "`four` in column `y`",
            SkipBadRows,
        ),
        ("x;y\n0;0\n#NV;0\n", Broken, 3, "`#NV`", SkipBadRows),
        ("x,y\n#DIV/0!,0\n", Broken, 2, "`#DIV/0!`", SkipBadRows),
        ("x,y\nabc,def\n1,2\n", Broken, 2, "`abc`", SkipBadRows),
        ("id,x,y\nann,-,-\nbob,1,2\n", Broken, 2, "`-`", SkipBadRows),
        ("x,y\n1,2\nNaN,1\n", Broken, 3, "finite", SkipBadRows),
        (
            "x,y\n1,2\n3\n",
            Broken,
            3,
            "column `y` is empty",
            SkipBadRows,
        ),
        (
            "t,x,y\n0,1,2\n1",
            Broken,
            3,
            "column `x` is empty",
            SkipBadRows,
        ),
        ("x,y\n1,5,2,5\n", Broken, 2, "decimal comma", Columns),
        (
            "x;y\n1.5;2\n1,234;2\n",
            Ambiguous,
            3,
            "only one",
            Remedy::DecimalMark,
        ),
        (
            "x\ty\n950\t0\n1,200\t0\n",
            Ambiguous,
            3,
            "thousands",
            Remedy::DecimalMark,
        ),
        (
            "x;y\n1,200;0\n",
            Ambiguous,
            2,
            "thousands",
            Remedy::DecimalMark,
        ),
        (
            "x,y,radius\n1,2,-1\n",
            Broken,
            2,
            "zero or more",
            SkipBadRows,
        ),
        ("id,x,y\n7,1,2\n7.0,3,4\n", Ambiguous, 3, "line 2", Columns),
        (
            "zeit,id,x,y\n0,7,1,2\n1,7,3,4\n",
            Ambiguous,
            3,
            "ignored: `zeit`",
            Columns,
        ),
        ("x,y,X\n1,2,3\n", Ambiguous, 1, "columns 1 and 3", Columns),
        ("x/m,y/cm\n1,2\n", Ambiguous, 1, "different units", Columns),
        ("x,y\nm,cm\n1,2\n", Ambiguous, 1, "different units", Columns),
        (
            "t,x,y\n01/02/2024,1,2\n",
            Ambiguous,
            2,
            "day or the month",
            DateOrder,
        ),
        ("x,y\n0,0\n1e39,0\n-1e39,0\n", TooLarge, 3, "f32", Scale),
    ] {
        let error = parse("t.csv", content).unwrap_err();
        let message = error.to_string();
        assert_eq!(
            (error.kind(), error.line(), error.remedies()[0]),
            (kind, Some(line), remedy),
            "{error}"
        );
        assert!(
            message.starts_with("t.csv, line") && message.contains(part) && !message.contains("--"),
            "{error}"
        );
    }
}

#[test]
fn the_summary_has_each_column_once() {
    assert_eq!(
        table("Agent,pos_x,y,z,r,g,b,\n1,0,0,0,255,0,0,\n").summary(),
        Some("columns used: `Agent` as id, `pos_x` as x, `y`; ignored: `z`, `r`, `g`, `b`")
    );
}

#[test]
fn columns_can_be_chosen_by_name() {
    let content = "id,x,x_est,y_est,r,heading,w,h\n1,9,1,2,,90,4,2\n";
    let read = |names: &[&str]| {
        parse_with(
            "t.csv",
            content,
            ReadOptions::new().with_columns(names.iter().copied()),
        )
    };
    let document = read(&["x=x_est", "y = y_est", "_=r", "angle/deg=heading"]).unwrap();
    assert_eq!(bounds(&document)[0].1.map(f32::round), [0.0, 0.0, 2.0, 4.0]);
    assert_quiet(&document);
    for (names, part) in [
        (&["y=y_est", "id=nobody"][..], "`nobody`"),
        (&["y=y_est", "x"], "either"),
        (&["speed=x"], "`speed`"),
    ] {
        let error = read(names).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidOption && error.to_string().contains(part),
            "{error}"
        );
    }
}

#[test]
fn a_likely_mistake_gets_a_warning_and_its_neighbour_none() {
    for (doubtful, sound, part, remedy) in [
        (
            "x,y,w,h,yaw\n0,0,4,1,90\n",
            "x,y,w,h,yaw\n0,0,4,1,6.5\n",
            "degrees",
            Some(Remedy::AngleUnit),
        ),
        (
            "x,y,w,h,yaw\n0,0,4,1,-90\n",
            "x,y,w,h,yaw\nm,m,m,m,deg\n0,0,4,1,90\n",
            "90",
            Some(Remedy::AngleUnit),
        ),
        (
            "x,y,w,h,yaw\n0,0,4,1,\n",
            "x,y,w,h,yaw\n0,0,,,\n",
            "line 2",
            None,
        ),
        (
            "x,y,length,width\n0,0,4,1\n",
            "x,y,length\n0,0,4\n",
            "no heading",
            Some(Remedy::Columns),
        ),
        (
            "x,y,r\n0,0,1\n",
            "x,y,radius\n0,0,1\n",
            "`r`",
            Some(Remedy::Columns),
        ),
        (
            "x,y,z,radius\n0,0,0,1\n0,0,5,1\n",
            "x,y,z,radius\n0,0,5,1\n1,0,5,1\n",
            "`z`",
            Some(Remedy::ThreeDimensions),
        ),
        (
            "x,y,z\n0,0,0\n1,0,9\n",
            "x,y,z\n0,0,1.2\n9,0,1.9\n",
            "`z`",
            Some(Remedy::ThreeDimensions),
        ),
        (
            "x;y\n1.200;999\n",
            "x;y\n1.200;0.999\n",
            "thousands",
            Some(Remedy::DecimalMark),
        ),
        (
            "Trial X Y results\nx y u v\n0 0 5 5\n",
            "# Particle x y positions\nx y u v\n0 0 5 5\n",
            "line 2 is taken",
            Some(Remedy::Columns),
        ),
        (
            "wkt,radius\n\"LINESTRING (0 0, 1 1)\",1\n",
            "wkt,radius\nPOINT (0 0),1\n",
            "no use for its radius",
            None,
        ),
        (
            "x,y,w,h,yaw\nm,m,m,m,[Grad]\n0,0,4,1,5\n",
            "x,y,w,h,yaw\nm,m,m,m,-\n0,0,4,1,5\n",
            "not known",
            Some(Remedy::AngleUnit),
        ),
        (
            "lon,lat\n10,54\n",
            "lon,lat,radius\n10,54,0.001\n",
            "degrees",
            None,
        ),
        (
            "x,y\ncm,cm\n1,2\n",
            "x,y\nm,m\n1,2\n",
            "cm",
            Some(Remedy::Scale),
        ),
        (
            "wall_time,x,y\n0,0,0\n",
            "wall_time,id,x,y\n0,1,0,0\n",
            "`wall_time`",
            Some(Remedy::Columns),
        ),
        (
            "t,id,x,y\n0,a,0,0\n0.01,b,0,0\n",
            "t,id,x,y\n0,a,0,0\n0.01,a,0,0\n",
            "no two bodies",
            None,
        ),
        (
            "t,id,x,y\n0,a,0,0\n0,b,0,0\n1,a,0,0\n2,b,0,0\n3,a,0,0\n4,b,0,0\n5,a,0,0\n",
            "t,id,x,y\n0,a,0,0\n1,a,0,0\n2,a,0,0\n3,a,0,0\n3,b,0,0\n4,b,0,0\n",
            "most rows",
            None,
        ),
    ] {
        assert_warns(&table(doubtful), part, remedy);
        assert_quiet(&table(sound));
    }
    assert_warns(
        &parse("t.csv", CLEAN).unwrap(),
        "points",
        Some(Remedy::Radius),
    );
    assert_warns(
        &parse("t.csv", "x,y,r\n0,0,1\n0,0,\n").unwrap(),
        "line 3",
        Some(Remedy::Radius),
    );
    assert_warns(&table("LINESTRING (0 0, 1 1)"), "not used", None);
    assert_warns(
        &table("x,y,radius,length,width,yaw\n0,0,1,4,2,0\n"),
        "is a circle",
        Some(Remedy::Columns),
    );
    let late = format!("x,y,wkt\n{}0,0,POINT (1 1)\n", "0,0,\n".repeat(200_000));
    assert_warns(&table(late), "line 200002", Some(Remedy::Columns));
}

#[test]
fn options_settle_what_the_file_does_not() {
    let read = |content: &str, options: ReadOptions| {
        Document::parse("t.txt", content.as_bytes(), &options).unwrap()
    };
    let named = read(
        "4 0 100 200 junk\n",
        ReadOptions::new()
            .with_columns(["id", "frame", "x", "y"])
            .with_scale(0.01)
            .with_radius(0.5),
    );
    assert_eq!(bounds(&named), [("4".to_owned(), [0.5, 1.5, 1.5, 2.5])]);

    for (mark, x) in [(DecimalMark::Comma, 1.25), (DecimalMark::Point, 1250.0)] {
        assert_eq!(
            bounds(&read(
                "x;y\n1,250;0\n0;0\n",
                ReadOptions::new().with_decimal_mark(mark)
            ))[0]
                .1[0],
            x
        );
    }
    let lenient = read(
        "x,y\n1,2\noops,3\n",
        ReadOptions::new().with_skip_bad_rows(true),
    );
    assert_eq!(lenient.id_count(), 1);
    assert!(lenient.warnings()[0].contains("line 3"));

    let ball = read("x,y,z,r\n1,2,3,4\n", ReadOptions::new().with_3d(true))
        .bodies3(0)
        .next()
        .unwrap();
    assert_eq!(
        (ball.pose().position(), ball.shape().kind()),
        (
            Vec3::new(1.0, 2.0, 3.0),
            ShapeKind3::Sphere(Vec3::ZERO, 4.0)
        )
    );
}

#[test]
fn columns_give_sizes_angles_layers_and_geometry() {
    let boxes = parse(
        "t.csv",
        "x,y,width,height,angle/deg,layer\n0,0,4,2,90,trees\n0,0,4,2,,cars\n",
    )
    .unwrap();
    let found = bounds(&boxes);
    assert!(
        found[0]
            .1
            .iter()
            .zip([-1.0, -2.0, 1.0, 2.0])
            .all(|(got, want)| (got - want).abs() < 1e-5),
        "{found:?}"
    );
    assert_eq!(found[1].1, [-2.0, -1.0, 2.0, 1.0]);
    assert_eq!(
        boxes
            .bodies(0)
            .map(|body| body.layers())
            .collect::<Vec<_>>(),
        [2, 1]
    );

    let drawn = parse(
        "t.csv",
        "id,wkt\nyard,\"POLYGON ((0 0, 2 0, 2 2, 0 0))\"\npost,POINT (2 1)\n",
    )
    .unwrap();
    assert_eq!(contacts(&drawn), ["post yard touching"]);
}

#[test]
fn far_coordinates_keep_their_centimetres() {
    let table =
        "x,y,r\n500000.00,5800000.00,0.2\n500000.00,5800000.39,0.2\n500000.00,5800000.80,0.2\n";
    let document = parse("utm.csv", table).unwrap();
    assert_eq!(contacts(&document), ["0 1 overlapping"]);
    let second = document.bodies(0).nth(1).unwrap().pose().position();
    assert!((document.origin().y + f64::from(second.y) - 5_800_000.39).abs() < 1e-6);
    assert_eq!(
        parse("near.csv", "x,y\n-170,3\n100.1,80\n")
            .unwrap()
            .origin()
            .length(),
        0.0
    );
}

#[test]
fn no_row_is_taken_for_a_heading() {
    let joined = table("id,frame,x,y\n#1,0,0,0\n#2,0,1,0\n,,,\nid,frame,x,y\n#1,1,0,0\n");
    assert_eq!(rows(&joined), ["0 #1 [0, 0]", "0 #2 [1, 0]", "1 #1 [0, 0]"]);
    assert_eq!(table("wkt,state\n,IN\nPOINT (0 0),OH\n").id_count(), 2);
}
