//! LAMMPS dumps.

use jostle_io::{Document, ErrorKind, Format, ReadOptions};

use crate::parse;

pub const DUMP: &str = "ITEM: TIMESTEP\n100\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp fs pp\n-2 6\n0 4\n1e0 3\nITEM: ATOMS id type x y z radius\n7 1 4 1 2 0.5\n3 1 0 3 1.5 0.25\n";

/// Each particle's id, position and radius.
fn atoms(document: &Document, frame: usize) -> Vec<(String, [f64; 3], f64)> {
    let particles = document.particles(frame).unwrap();
    particles
        .map(|atom| {
            (
                document.name(atom.tag()).to_string(),
                atom.position(),
                atom.radius(),
            )
        })
        .collect()
}

fn with_atoms(table: &str) -> String {
    format!(
        "{}ITEM: ATOMS {table}",
        DUMP.split_once("ITEM: ATOMS").unwrap().0
    )
}

#[test]
fn every_way_to_write_the_same_atoms_reads_alike() {
    let expected = [
        ("3".into(), [0.0, 3.0, 1.5], 0.25),
        ("7".into(), [4.0, 1.0, 2.0], 0.5),
    ];
    for text in [
        DUMP.into(),
        DUMP.replace('\n', " \r\n\r\n"),
        format!("\u{feff}ITEM: UNITS\nlj\nITEM: TIME\n0.5\n{DUMP}"),
        DUMP.replace(
            "pp fs pp\n-2 6\n0 4\n1e0 3",
            "xy xz yz pp fs pp\n-2 6 0\n0 4 0.0\n1e0 3 -0",
        ),
        with_atoms("xs ys zs id diameter\n0.75 0.25 0.5 7 1\n0.25 0.75 0.25 3 0.5"),
        with_atoms("element id xu ysu zu radius\nNa 7 4 0.25 2 0.5\nCl 3 0 0.75 1.5 0.25"),
        with_atoms("id xu x y z radius\n7\t12\t4\t1\t2\t0.5\n3 -8 0 3 1.5 0.25"),
    ] {
        let document = parse("run.txt", format!("{text}\n")).unwrap();
        assert_eq!(document.format(), Format::Lammps);
        assert_eq!(atoms(&document, 0), expected, "{text}");
        assert_eq!(document.period(0), [Some(8.0), None, Some(2.0)]);
        assert_eq!(document.bodies3(0).count(), 2);
        assert!(document.warnings().is_empty());
    }
}

#[test]
fn each_time_step_is_a_frame_with_its_own_box_even_without_atoms() {
    let empty = with_atoms("x y z")
        .replace("100", "20")
        .replace("\n2\n", "\n0\n")
        .replace("-2 6", "0 5");
    let text = format!("{DUMP}{empty}\n{DUMP}");
    let document =
        Document::parse("a", text.as_bytes(), &ReadOptions::new().with_scale(2.0)).unwrap();
    assert_eq!(document.frame_labels(), [20.into(), 100.into()]);
    assert_eq!(
        [document.period(0)[0], document.period(1)[0]],
        [Some(10.0), Some(16.0)]
    );
    assert_eq!(atoms(&document, 0), []);
    assert_eq!(atoms(&document, 1)[1], ("7".into(), [8.0, 2.0, 4.0], 1.0));
    assert_eq!(
        document.warnings(),
        ["line 29: time step 100 comes again, and is passed over"]
    );
}

#[test]
fn atoms_without_ids_count_from_zero_and_keep_their_digits() {
    let text = with_atoms("x y\n2000000.001 1\n0 3");
    let document =
        Document::parse("a", text.as_bytes(), &ReadOptions::new().with_radius(0.1)).unwrap();
    assert_eq!(
        atoms(&document, 0),
        [
            ("0".into(), [2_000_000.001, 1.0, 0.0], 0.1),
            ("1".into(), [0.0, 3.0, 0.0], 0.1)
        ]
    );
}

#[test]
fn what_is_missing_gets_a_warning() {
    for (text, word) in [
        (DUMP.replace(" pp fs pp", ""), "which axes wrap"),
        (DUMP.replace("radius", "q"), "no radius"),
        (DUMP.replace(" z ", " q ").replace("1e0 3", "0 0"), "no z"),
        (DUMP.replace("0.25\n", "0.2"), "cut short"),
    ] {
        let document = parse("a", text).unwrap();
        assert!(
            matches!(document.warnings(), [warning] if warning.contains(word)),
            "{word}"
        );
    }
    assert_eq!(
        parse("a", DUMP.replace(" pp fs pp", "")).unwrap().period(0),
        [None; 3]
    );
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    use ErrorKind::{Ambiguous, Broken, Unsupported};
    for (from, to, kind, line, cause) in [
        (
            "pp fs pp\n-2 6",
            "xy xz yz pp fs pp\n-2 6 0.5",
            Unsupported,
            6,
            "skewed (triclinic)",
        ),
        (
            "pp fs pp",
            "abc origin pp pp pp",
            Unsupported,
            5,
            "skewed (triclinic)",
        ),
        (
            "OF ATOMS",
            "OF ENTRIES",
            Unsupported,
            3,
            "not part of a dump of atoms",
        ),
        ("pp fs pp", "pp pp", Broken, 5, "not three"),
        ("0 4", "4 0", Broken, 7, "bounds of y"),
        ("\n2\n", "\n3\n", Broken, 11, "ends after 2 of its 3 atoms"),
        (
            "\n2\n",
            "\n1\n",
            Broken,
            11,
            "is the number of atoms right?",
        ),
        (" 1.5 0.25\n", " 1.", Broken, 11, "5 values for 6 columns"),
        ("1.5", "-nan", Broken, 11, "z is `-nan`"),
        ("0.25", "-1", Broken, 11, "radius is negative"),
        (" y ", " vy ", Broken, 9, "no column y"),
        (
            "0.25\n",
            "0.25\nITEM: TIMESTEP\n200\n",
            Broken,
            13,
            "ends before",
        ),
        ("3 1 0", "7 1 0", Ambiguous, 11, "was on line 10 already"),
    ] {
        let error = parse("a", DUMP.replace(from, to)).unwrap_err();
        assert_eq!((error.kind(), error.line()), (kind, Some(line)), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn other_formats_are_particles_if_all_their_bodies_are_round() {
    assert_eq!(
        atoms(&parse("a.csv", "x,y,r\n0.1,2,0.3\n").unwrap(), 0),
        [("0".into(), [0.1, 2.0, 0.0], 0.3)]
    );
    assert_eq!(
        atoms(&parse("a.wkt", "POINT (1 2)").unwrap(), 0),
        [("0".into(), [1.0, 2.0, 0.0], 0.0)]
    );
    assert!(
        parse("a.csv", "x,y,w,h\n0,0,1,1\n")
            .unwrap()
            .particles(0)
            .is_none()
    );
    assert!(
        parse("a.wkt", "LINESTRING (1 2, 3 4)")
            .unwrap()
            .particles(0)
            .is_none()
    );
}
