use jostle::{ShapeKind3, Vec3};
use jostle_io::{DecimalMark, Document, ErrorKind, ReadOptions};

use crate::{bounds, contacts, parse};

pub const CLEAN: &str = "frame,id,x,y\n0,1,0.5,1.25\n0,2,-3,4\n1,1,0.75,1.5\n";

fn rows(document: &Document) -> Vec<String> {
    let row = |frame: usize| {
        document.bodies(frame).map(move |body| {
            format!(
                "{} {} {}",
                document.frame_labels()[frame],
                document.name(body.tag()),
                body.pose().position()
            )
        })
    };
    (0..document.frame_count()).flat_map(row).collect()
}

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
    for (content, kind, line, part) in [
        ("0 1 2.5 3\n", ErrorKind::Ambiguous, 1, "--columns"),
        (
            "x,y\n1,2\n3,four\n",
            ErrorKind::Broken,
            3,
            "`four` in column `y`",
        ),
        ("x,y\n1,2\nNaN,1\n", ErrorKind::Broken, 3, "--skip-bad-rows"),
        ("x,y\n1,2\n3\n", ErrorKind::Broken, 3, "column `y` is empty"),
        ("x,y\n1,5,2,5\n", ErrorKind::Broken, 2, "decimal comma"),
        (
            "x;y\n1.5;2\n1,234;2\n",
            ErrorKind::Ambiguous,
            3,
            "--decimal",
        ),
        ("x,y,radius\n1,2,-1\n", ErrorKind::Broken, 2, "zero or more"),
        (
            "id,x,y\n7,1,2\n7.0,3,4\n",
            ErrorKind::Ambiguous,
            3,
            "line 2",
        ),
        ("x,y,X\n1,2,3\n", ErrorKind::Ambiguous, 1, "columns 1 and 3"),
        (
            "x/m,y/cm\n1,2\n",
            ErrorKind::Ambiguous,
            1,
            "different units",
        ),
        (
            "x,y\n0,0\n1e39,0\n-1e39,0\n",
            ErrorKind::TooLarge,
            3,
            "--scale",
        ),
    ] {
        let error = parse("t.csv", content).unwrap_err();
        assert_eq!((error.kind(), error.line()), (kind, Some(line)), "{error}");
        assert!(
            error.to_string().starts_with("t.csv, line") && error.to_string().contains(part),
            "{error}"
        );
    }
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
