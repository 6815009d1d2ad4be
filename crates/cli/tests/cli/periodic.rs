//! `jostle pairs` with `--period`, and on LAMMPS dumps.

use std::fmt::Write;

use jostle::Vec3;
use jostle_scenes::Random;

use crate::Desk;

const EDGES: &str = "x,y,z\n0.25,5,0.25\n39.5,5,0.25\n0.25,5,9.25\n";

fn dump(step: u32, side: u32, atoms: &[&str]) -> String {
    let (count, atoms) = (atoms.len(), atoms.join("\n"));
    let bounds = format!("0 {side}\n").repeat(3);
    format!(
        "ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp ff\n{bounds}ITEM: ATOMS id x y z diameter\n{atoms}\n"
    )
}

#[test]
fn a_period_wraps_the_axes_that_have_a_length() {
    let desk = Desk::with(&[("a.csv", EDGES)]);
    assert_eq!(
        desk.output("pairs a.csv --radius 0.5 --period 40,none"),
        "frame,a,b,relation,depth,nx,ny\n0,0,1,overlapping,0.25,-1,0\n0,0,2,overlapping,1,1,0\n0,1,2,overlapping,0.25,1,0\n"
    );
    for flags in ["--period none,40,10", "--period none,40,10 --3d"] {
        assert_eq!(
            desk.output(&format!("pairs a.csv --radius 0.5 {flags}")),
            "frame,a,b,relation,depth,nx,ny,nz\n0,0,2,touching,0,0,0,-1\n"
        );
    }
}

#[test]
fn a_period_that_nothing_reaches_changes_no_pair_or_event() {
    let random = &mut Random::new(1);
    let mut table = String::from("frame,id,x,y,layer\n");
    for row in 0..900 {
        let [x, y] = [(); 2].map(|()| random.below(60) as f32 / 4.0);
        writeln!(
            table,
            "{},{},{x},{y},{}",
            row / 300,
            row % 300 + random.below(2) * 300,
            row % 2
        )
        .unwrap();
    }
    let desk = Desk::with(&[("a.csv", &table), ("b.csv", "x,y\n3,3\n7,9\n")]);
    let without_numbers = |line: String| -> Vec<String> {
        let rows = desk.output(&line);
        rows.lines()
            .map(|row| row.split(',').take(4).collect::<Vec<_>>().join(","))
            .collect()
    };
    for rest in [
        "a.csv",
        "a.csv --events",
        "a.csv b.csv",
        "b.csv a.csv --events",
    ] {
        let open = without_numbers(format!("pairs {rest} --radius 0.5"));
        assert!(open.len() > 10);
        assert_eq!(
            without_numbers(format!("pairs {rest} --radius 0.5 --period 99,99")),
            open
        );
    }
}

#[test]
fn a_dump_wraps_as_each_of_its_boxes_says() {
    let atoms = ["9 0.25 1 0.25 1", "10 9.5 1 0.25 1", "2 0.25 1 9.75 1"];
    let run =
        dump(0, 10, &atoms) + &dump(50, 11, &atoms) + &dump(60, 10, &atoms) + &dump(70, 10, &[]);
    let desk = Desk::with(&[
        ("run.dump", &run),
        ("probe.csv", "x,y,z,r\n10,1,0.25,0.1\n"),
    ]);
    let contact = "9,10,overlapping,0.25,-1,0,0";
    assert_eq!(
        desk.output("pairs run.dump"),
        format!("frame,a,b,relation,depth,nx,ny,nz\n0,{contact}\n60,{contact}\n")
    );
    assert_eq!(
        desk.output("pairs run.dump --events"),
        "frame,a,b,event\n0,9,10,began\n50,9,10,ended\n60,9,10,began\n70,9,10,ended\n"
    );
    assert!(
        desk.output("pairs run.dump --period none,none,10 --events")
            .contains("0,2,9,began\n70,")
    );
    assert!(
        desk.output("pairs probe.csv run.dump --3d")
            .contains("0,0,9,overlapping,0.35,1,0,0\n")
    );
    assert!(desk.error("pairs probe.csv run.dump").contains("--3d"));
}

#[test]
fn a_thin_box_is_no_obstacle_to_a_flat_run_and_two_flat_dumps_meet_across_it() {
    let wrapped = |atoms: &[&str]| dump(0, 10, atoms).replace("ff", "pp");
    let flat = wrapped(&["1 1 1 0 1", "2 1.5 1 0 1"]).replace("0 10\nITEM", "-0.5 0.5\nITEM");
    let [low, high] = [wrapped(&["1 1 1 0.25 1"]), wrapped(&["2 1 1 9.75 1"])];
    let desk = Desk::with(&[("flat", &flat), ("low", &low), ("high", &high)]);
    assert!(
        desk.output("pairs flat")
            .ends_with("0,1,2,overlapping,0.5,1,0,0\n")
    );
    assert!(
        desk.output("pairs low high")
            .ends_with("0,1,2,overlapping,0.5,0,0,-1\n")
    );
}

#[test]
fn what_cannot_wrap_is_refused_by_name() {
    let skewed = dump(0, 10, &[]).replace("pp pp ff\n0 10", "xy xz yz pp pp ff\n0 10 2");
    let desk = Desk::with(&[
        ("a.csv", EDGES),
        ("boxes.csv", "x,y,w,h\n0,0,5,1\n"),
        ("skewed.dump", &skewed),
        ("ten.dump", &dump(0, 10, &[])),
        ("nine.dump", &dump(0, 9, &[])),
    ]);
    for (line, cause) in [
        ("skewed.dump", "skewed (triclinic)"),
        ("boxes.csv --period 9,9", "the body `0`"),
        ("a.csv --radius 1 --period 4,9", "half the period of 4"),
        (
            "a.csv --radius 1 --period 40,40 --max-pairs 2",
            "--max-pairs",
        ),
        ("a.csv --period 40", "two or three axes"),
        ("a.csv --period -1,40", "`-1`"),
        ("a.csv --period 40,40 --3d", "three lengths"),
        ("ten.dump nine.dump", "different boxes"),
    ] {
        let error = desk.error(&format!("pairs {line}"));
        assert!(error.contains(cause), "{line}: {error}");
    }
}

/// The depth of each pair, as the command lists it.
fn depths(desk: &Desk, line: &str) -> Vec<([usize; 2], f64)> {
    let row = |row: &str| {
        let fields: Vec<_> = row.split(',').collect();
        (
            [1, 2].map(|at| fields[at].parse().unwrap()),
            fields[4].parse().unwrap(),
        )
    };
    desk.output(line).lines().skip(1).map(row).collect()
}

#[test]
fn boxes_and_polygons_meet_as_their_nearest_images_do() {
    const PERIOD: [f64; 3] = [20.0, 30.0, 16.0];
    let random = &mut Random::new(2);
    // Half lie in the box, and half up to many periods from it.
    let boxes: Vec<[[f64; 3]; 2]> = (0..120)
        .map(|at| {
            let center = random.point3(0.0, 1.0) * [20.0, 900.0][at % 2];
            [center, random.point3(0.5, 2.5) * Vec3::new(2.0, 2.0, 1.0)]
                .map(|part| part.as_dvec3().into())
        })
        .collect();
    let mut table = String::from("x,y,z,width,height,depth\n");
    let mut polygons = String::new();
    for [[x, y, z], [width, height, depth]] in &boxes {
        writeln!(table, "{x},{y},{z},{width},{height},{depth}").unwrap();
        let [left, right] = [x - width / 2.0, x + width / 2.0];
        let [low, high] = [y - height / 2.0, y + height / 2.0];
        writeln!(
            polygons,
            "POLYGON (({left} {low}, {right} {low}, {right} {high}, {left} {high}))"
        )
        .unwrap();
    }
    let desk = Desk::with(&[("a.csv", &table), ("a.wkt", &polygons)]);
    for (line, axes) in [
        ("a.csv --period 20,30", 2),
        ("a.wkt --period 20,30", 2),
        ("a.csv --period 20,30,16", 3),
    ] {
        let depth = |[a, b]: [usize; 2]| {
            let on_axis = |axis: usize| {
                let way = (boxes[a][0][axis] - boxes[b][0][axis]).rem_euclid(PERIOD[axis]);
                (boxes[a][1][axis] + boxes[b][1][axis]) / 2.0 - way.min(PERIOD[axis] - way)
            };
            (0..axes).map(on_axis).fold(f64::INFINITY, f64::min)
        };
        let all = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| [a, b]));
        let found = depths(&desk, &format!("pairs {line}"));
        assert!(found.len() > 50);
        assert!(
            found
                .iter()
                .map(|row| row.0)
                .eq(all.filter(|&pair| depth(pair) > 0.0)),
            "{line}"
        );
        assert!(
            found
                .iter()
                .all(|&(pair, found)| (found - depth(pair)).abs() < 1e-4)
        );
    }
}

#[test]
fn a_map_may_fill_the_period() {
    let map = "type octile\nheight 4\nwidth 4\nmap\n@...\n....\n....\n...@\n";
    let desk = Desk::with(&[
        ("a.map", map),
        ("crate.csv", "x,y,w,h\n3.75,0.75,1,0.25\n"),
        (
            "walk.csv",
            "frame,id,x,y\n0,7,2,2\n1,7,0.125,3.5\n2,7,2,2\n",
        ),
    ]);
    assert!(
        desk.output("pairs a.map crate.csv --period 4,4")
            .ends_with("\n0,0,0,overlapping,0.25,-1,0\n")
    );
    assert!(
        desk.output("pairs crate.csv a.map --period 4,4")
            .ends_with("\n0,0,0,overlapping,0.25,1,0\n")
    );
    assert_eq!(
        desk.output("pairs walk.csv a.map --radius 0.25 --period 4,4 --events"),
        "frame,a,b,event\n1,7,0,began\n2,7,0,ended\n"
    );
    for flags in ["--period 4,4", "--scale 0.1 --period 0.4,0.4"] {
        desk.output(&format!("draw a.map {flags} --out a.svg"));
        assert!(
            String::from_utf8(desk.read("a.svg"))
                .unwrap()
                .contains("wraps around")
        );
    }
    assert!(desk.error("pairs a.map --period 3,4").contains("period"));
    assert!(
        desk.error("pairs a.map a.map --period 4,4")
            .contains("only one can be")
    );
}

#[test]
fn a_box_or_mesh_meets_the_atoms_of_a_dump_in_each_of_its_boxes() {
    let atom = ["5 9.75 1 1 1"];
    let desk = Desk::with(&[
        (
            "run.dump",
            &(dump(0, 10, &atom) + &dump(1, 12, &atom) + &dump(2, 10, &atom)),
        ),
        ("box.csv", "x,y,z,w,h,depth\n0.5,1,1,1,1,1\n"),
        ("wall.obj", "v 0 0 0\nv 0 9 0\nv 0 0 9\nf 1 2 3\n"),
    ]);
    for other in ["box.csv --3d", "wall.obj"] {
        assert_eq!(
            desk.output(&format!("pairs run.dump {other} --events")),
            "frame,a,b,event\n0,5,0,began\n1,5,0,ended\n2,5,0,began\n"
        );
    }
    desk.output("draw run.dump --3d --out a.svg");
    assert!(
        String::from_utf8(desk.read("a.svg"))
            .unwrap()
            .contains("wraps around")
    );
}
