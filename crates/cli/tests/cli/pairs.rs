use std::process::Stdio;

use jostle_scenes::{Recipe, Scene};

use crate::{Desk, WALKERS};

#[test]
fn contacts_and_events_come_sorted_by_number() {
    let desk = Desk::with(&[("a.csv", WALKERS)]);
    let contacts = "frame,a,b,relation,depth,nx,ny\n0,9,10,overlapping,0.25,-1,0\n1,9,10,touching,0,0,-1\n3,2,10,overlapping,0.5,0,1\n";
    assert_eq!(desk.output("pairs a.csv --radius 0.5"), contacts);
    assert_eq!(
        desk.output("pairs a.csv --radius 0.5 --events"),
        "frame,a,b,event\n0,9,10,began\n3,2,10,began\n3,9,10,ended\n"
    );
}

#[test]
fn two_files_give_only_the_contacts_between_them() {
    let desk = Desk::with(&[
        ("a.csv", WALKERS),
        ("wall.wkt", "LINESTRING (5.5 0, 5.5 9)\nPOINT (5.5 1)"),
    ]);
    assert_eq!(
        desk.output("pairs a.csv wall.wkt --radius 0.5"),
        "frame,a,b,relation,depth,nx,ny\n0,2,0,touching,0,1,0\n"
    );
}

#[test]
fn no_strategy_or_thread_count_changes_a_byte() {
    let frames = Scene::named("mixed").unwrap().bake(Recipe {
        frames: 2,
        ..Recipe::new(7000)
    });
    let mut table = String::from("frame,x,y,radius,id\n");
    for (frame, boxes) in frames.iter().enumerate() {
        table.extend(boxes.iter().enumerate().map(|(id, aabb)| {
            format!(
                "{frame},{},{},{},{id}\n",
                aabb.center().x,
                aabb.center().y,
                aabb.size().x / 2.0
            )
        }));
    }
    let desk = Desk::with(&[("a.csv", &table)]);
    let reference = desk.output("pairs a.csv --strategy brute --threads 1");
    assert!(reference.lines().count() > 5000);
    for (strategy, threads) in ["auto", "grid", "quadtree", "rtree", "sweep"]
        .into_iter()
        .zip([3, 2, 4, 2, 1])
    {
        assert!(
            desk.output(&format!(
                "pairs a.csv --strategy {strategy} --threads {threads}"
            )) == reference,
            "{strategy}"
        );
    }

    let mut child = desk
        .command("pairs a.csv")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success(), "a closed pipe is no error");
}

#[test]
fn ids_stay_text_in_a_spreadsheet() {
    let desk = Desk::with(&[("a.csv", "id,x,y\n=1+1,0,0\n\"a,\"\"b\",0,1\n")]);
    assert_eq!(
        desk.output("pairs a.csv --radius 0.5").lines().nth(1),
        Some("0,'=1+1,\"a,\"\"b\",touching,0,0,1")
    );
}

#[test]
fn refusals_name_their_cause() {
    let heap = format!("x,y\n{}", "1,1\n".repeat(3000));
    let desk = Desk::with(&[("heap.csv", &heap), ("bad.csv", "x,y\n1,z\n")]);
    assert!(
        desk.error("pairs heap.csv --max-pairs 1000")
            .contains("--max-pairs")
    );
    assert!(desk.error("pairs bad.csv").contains("bad.csv, line 2"));
    assert!(desk.error("pairs none.csv").contains("none.csv"));
    assert!(desk.error("pairs heap.csv --radius -1").contains("radius"));
}
