//! The measurements agree with what can be counted in the trajectories.

use std::io::Cursor;

use jostle::{Aabb2, DVec2, Vec2};
use jostle_draw::HeatMap;

use crate::{Row, Run, mean, room_with_door, scenario};

/// A jam before a door, with a frame for each step.
fn jam(measures: &str) -> Run {
    let (boxes, _) = room_with_door(1.0, 0);
    let rest = format!(
        "[exits]\nout = [-4, -4, 4, -3]\n[groups.all]\ncount = 100\nstart = [-4, 2, 4, 8]\n{measures}"
    );
    Run::of_scenario(
        &format!("interval = 4\n{}", scenario(&boxes, &rest)),
        "--fps 10",
    )
}

fn rows_of(run: &Run, table: &str, column: &str, name: &str) -> Vec<Row> {
    run.table(table)
        .into_iter()
        .filter(|row| row.0[column] == name)
        .collect()
}

#[test]
fn a_line_has_each_crossing_at_its_time_and_in_its_direction() {
    let run = jam(
        "[lines]\ndoor = [-1, -0.5, 1, -0.5]\nturned = [1, -0.5, -1, -0.5]\nhalf = [0, -2, 4, -2]",
    );
    let tracks = run.tracks();
    let passage = |track: &[Vec2], y: f32| {
        let frame = track.iter().position(|at| at.y < y).unwrap();
        let share = (track[frame - 1].y - y) / (track[frame - 1].y - track[frame].y);
        (
            (frame as f32 - 1.0 + share) / 10.0,
            track[frame - 1].lerp(track[frame], share).x,
        )
    };
    for (line, direction) in [("door", "forward"), ("turned", "backward")] {
        let crossings = rows_of(&run, "crossings.csv", "line", line);
        assert_eq!(crossings.len(), 100);
        assert!(crossings.is_sorted_by_key(|crossing| crossing.number("time_s")));
        for crossing in crossings {
            let (time, _) = passage(&tracks[crossing.number("id") as usize], -0.5);
            assert!(
                (crossing.number("time_s") - time).abs() < 0.01
                    && crossing.0["direction"] == direction
            );
        }
    }
    let on_the_right = tracks
        .iter()
        .filter(|track| passage(track, -2.0).1 > 0.0)
        .count();
    assert!(
        rows_of(&run, "crossings.csv", "line", "half")
            .len()
            .abs_diff(on_the_right)
            <= 1
    );

    let times: Vec<f32> = tracks.iter().map(|track| passage(track, -0.5).0).collect();
    let flows = rows_of(&run, "flows.csv", "line", "door");
    for row in &flows {
        let [from, until] = ["from_s", "until_s"].map(|column| row.number(column));
        let count = times
            .iter()
            .filter(|&&time| from < time && time <= until)
            .count() as f32;
        assert!((row.number("forward") - count).abs() <= 1.0);
        assert!((row.number("flow_per_s") * (until - from) - row.number("forward")).abs() < 0.01);
    }
    assert_eq!(flows.last().unwrap().number("total_so_far"), 100.0);
    let span =
        times.iter().copied().fold(0.0, f32::max) - times.iter().copied().fold(f32::MAX, f32::min);
    let flow = run.json()["lines"][0]["forward"]["flow_per_s"]
        .as_f64()
        .unwrap();
    assert!((flow as f32 - 99.0 / span).abs() < 0.005);
}

#[test]
fn swaying_over_a_line_in_a_queue_is_no_crossing() {
    // It runs along the queue, so that those who stand on it cross it again and again.
    let run = jam("[lines]\nqueue = [0, -2, 0, 9]");
    let tracks = run.tracks();
    let is_left = |at: &Vec2| at.x < 0.0;
    let steps = tracks.iter().flat_map(|track| track.windows(2));
    let changes: Vec<bool> = steps
        .filter(|step| is_left(&step[0]) != is_left(&step[1]) && step[0].y > -2.0)
        .map(|step| is_left(&step[0]))
        .collect();
    let rightward = changes
        .iter()
        .filter(|&&from_the_left| from_the_left)
        .count() as i64;
    let leftward = changes.len() as i64 - rightward;
    let line = &run.json()["lines"][0];
    let [forward, backward] =
        ["forward", "backward"].map(|way| line[way]["people"].as_i64().unwrap());
    // One who is within a millimetre of the line may be on either side in the trajectories.
    assert!(
        (forward - backward - (rightward - leftward)).abs() <= 2,
        "{line}"
    );
    assert!(
        3 * (forward + backward) < 2 * (rightward + leftward),
        "{line} of {}",
        changes.len()
    );
}

#[test]
fn a_line_at_an_exit_gets_a_warning() {
    let run = jam("[lines]\nlate = [-4, -3, 4, -3]");
    assert!(String::from_utf8_lossy(&run.output.stderr).contains("never cross the line late"));
    let people = run.table("people.csv");
    let left = |crossing: &Row| people[crossing.number("id") as usize].number("left_s");
    assert!(
        run.table("crossings.csv")
            .iter()
            .all(|crossing| crossing.number("time_s") <= left(crossing))
    );
}

#[test]
fn an_area_has_its_count_over_its_floor_and_the_mean_speed() {
    // Of the box's 12 m², 3 are wall.
    let run = jam("[areas]\nbox = [-2, -1, 2, 2]\ntriangle = [[0, 0], [3, 3], [-3, 3]]");
    let tracks = run.tracks();
    let in_the_box = |at: Vec2| at.x.abs() <= 2.0 && (-1.0..=2.0).contains(&at.y);
    let in_the_triangle = |at: Vec2| at.x.abs() <= at.y && at.y <= 3.0;
    for (name, holds) in [
        ("box", &in_the_box as &dyn Fn(Vec2) -> bool),
        ("triangle", &in_the_triangle),
    ] {
        let rows = rows_of(&run, "areas.csv", "area", name);
        assert_eq!(rows.len(), (run.seconds() / 4.0).ceil() as usize);
        for row in rows {
            let [from, until] =
                ["from_s", "until_s"].map(|column| (row.number(column) * 10.0).round() as usize);
            let steps = tracks
                .iter()
                .flat_map(|track| track.windows(2).take(until).skip(from));
            let speeds: Vec<f32> = steps
                .filter(|step| holds(step[1]))
                .map(|step| step[0].distance(step[1]) * 10.0)
                .collect();
            let density = speeds.len() as f32 / (until - from) as f32 / 9.0;
            assert!(
                (row.number("density_per_m2") - density).abs() < 0.03,
                "{name} at {from}"
            );
            if speeds.len() > 100 {
                assert!((row.number("speed_m_s") - mean(speeds)).abs() < 0.01);
            }
        }
    }
}

/// A steady stream through a corridor, beside a jam behind a thin wall. Its outlet sets the density.
fn corridor(width: f32, outlet: f32, rate: f32) -> Run {
    let boxes = [
        [0.0, 0.0, 14.0, width],
        [14.0, (width - outlet) / 2.0, 15.0, (width + outlet) / 2.0],
        [15.0, 0.0, 18.0, width],
        [0.0, -1.0, 18.0, -0.05],
    ];
    let rest = format!(
        "[exits]\nend = [17, -1, 18, 10]\n[areas]\nmiddle = [7, 0, 12, {width}]\n\
         [groups.stream]\ninflow = {{ rate = {rate}, until = 400 }}\nstart = [0, 0, 3, {width}]\n\
         [groups.jam]\ncount = 70\nstart = [0, -1, 16, -0.05]\ndelay = 999"
    );
    Run::of_scenario(&scenario(&boxes, &rest), "--seconds 400 --fps 0.01")
}

#[test]
fn the_heat_map_shows_count_over_area_however_narrow_the_corridor() {
    for (width, outlet, rate) in [
        (0.9, 0.9, 1.0),
        (1.0, 0.6, 3.0),
        (1.8, 1.8, 2.4),
        (1.8, 1.2, 3.0),
        (1.8, 0.7, 3.0),
        (6.0, 6.0, 9.0),
    ] {
        let run = corridor(width, outlet, rate);
        let counted = mean(
            run.table("areas.csv")[60..]
                .iter()
                .map(|row| row.number("density_per_m2")),
        );
        let cells = run.table("density.csv").into_iter();
        let cells =
            cells.filter(|cell| (7.0..12.0).contains(&cell.number("x")) && cell.number("y") > 0.0);
        let shown = mean(cells.map(|cell| cell.number("density_per_m2")));
        assert!(
            (shown / counted - 1.0).abs() < 0.15,
            "{shown} for {counted} in {width} m"
        );
    }
}

#[test]
fn the_picture_has_the_colours_of_the_table() {
    let run = jam("");
    let mut reader = png::Decoder::new(Cursor::new(run.read("density.png")))
        .read_info()
        .unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut rgba).unwrap().width as usize;
    let bounds = Aabb2::new([-4.0, -4.0], [4.0, 8.0]);
    let map = HeatMap::from_fn(bounds, 1, 1, |_, _| None).with_axes("m", DVec2::ZERO);
    let cells = run.table("density.csv");
    let agree = cells.iter().filter(|cell| {
        let pixel = map.pixel(Vec2::new(cell.number("x"), cell.number("y")));
        let level = (cell.number("density_per_m2") / 0.75).floor().min(9.0);
        rgba[4 * (pixel.y as usize * width + pixel.x as usize)..][..3]
            == HeatMap::color(level / 9.0)
    });
    // Walls and marks cover a few.
    assert!(agree.count() * 100 > cells.len() * 97 && cells.len() > 1000);
}
