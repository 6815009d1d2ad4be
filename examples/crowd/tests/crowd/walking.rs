use jostle::Vec2;

use crate::{FPS, Run, plan, room_with_door};

/// Everyone left, and on the way kept to the floor, to a human pace and out of each other.
fn orderly_tracks(boxes: &[[f32; 4]], flags: &str) -> Vec<Vec<Vec2>> {
    let run = Run::new(&plan(boxes), flags);
    assert!(run.summary().contains(": all "), "{}", run.summary());
    let tracks = run.tracks();
    let is_floor = |at: Vec2| {
        boxes
            .iter()
            .any(|[x0, y0, x1, y1]| (*x0..=*x1).contains(&at.x) && (*y0..=*y1).contains(&at.y))
    };
    for (id, track) in tracks.iter().enumerate() {
        for step in track.windows(2) {
            assert!(step[0].distance(step[1]) * FPS < 3.0);
            assert!(
                (0..=10).all(|tenth| is_floor(step[0].lerp(step[1], tenth as f32 / 10.0))),
                "{step:?}"
            );
        }
        for other in &tracks[..id] {
            assert!(track.iter().zip(other).all(|(a, b)| a.distance(*b) > 0.2));
        }
    }
    tracks
}

/// The frame and the place at which each person passes y = -0.5.
fn passages(tracks: &[Vec<Vec2>]) -> Vec<(usize, f32)> {
    tracks
        .iter()
        .map(|track| {
            track
                .iter()
                .map(|at| (at.x, at.y))
                .enumerate()
                .find(|(_, (_, y))| *y < -0.5)
                .map(|(frame, (x, _))| (frame, x))
                .unwrap()
        })
        .collect()
}

#[test]
fn doors_pass_as_many_as_real_ones_over_their_whole_width() {
    for width in [0.8, 2.4] {
        let (boxes, flags) = room_with_door(width, 150);
        let passages = passages(&orderly_tracks(&boxes, &flags));
        let frames = passages.iter().map(|&(frame, _)| frame);
        let flow =
            149.0 * FPS / (frames.clone().max().unwrap() - frames.min().unwrap()) as f32 / width;
        assert!(
            (1.2..2.3).contains(&flow),
            "{flow} people a metre and second at {width} m"
        );
        let in_the_middle = passages
            .iter()
            .filter(|(_, x)| x.abs() < width / 6.0)
            .count();
        assert!(
            (20..130).contains(&in_the_middle),
            "{in_the_middle} in the middle third of {width} m"
        );
    }
}

#[test]
fn a_jam_at_a_gap_of_half_a_metre_is_as_dense_and_as_slow_as_on_film() {
    // Adrian, Seyfried and Sieben filmed 0.34 m to the nearest neighbour, and 1.15 people a second.
    let floor = "POLYGON ((-2.8 6.7, -2.8 0, -0.4 0, -0.25 -0.15, -0.25 -1.1, -3 -1.1, -3 -3, \
                 3 -3, 3 -1.1, 0.25 -1.1, 0.25 -0.15, 0.4 0, 2.8 0, 2.8 6.7, -2.8 6.7))";
    let tracks = Run::new(
        floor,
        "--agents 75 --start=-2.5,0.4,2.5,5.5 --exit=-3,-3,3,-2",
    )
    .tracks();
    let mut spacings = Vec::new();
    for frame in (10..=40).map(|second| second * FPS as usize) {
        let waiting: Vec<Vec2> = tracks
            .iter()
            .filter_map(|track| track.get(frame).filter(|at| at.y > 0.0))
            .copied()
            .collect();
        for a in &waiting {
            spacings.extend(
                waiting
                    .iter()
                    .filter(|&b| a != b)
                    .map(|b| a.distance(*b))
                    .reduce(f32::min),
            );
        }
    }
    spacings.sort_by(f32::total_cmp);
    let spacing = spacings[spacings.len() / 2];
    let frames = passages(&tracks).into_iter().map(|(frame, _)| frame);
    let flow = 74.0 * FPS / (frames.clone().max().unwrap() - frames.min().unwrap()) as f32;
    assert!(
        (0.3..0.39).contains(&spacing) && (1.03..1.27).contains(&flow),
        "{spacing} m, {flow} a second"
    );
}

#[test]
fn a_packed_room_never_locks_up_at_a_narrow_gap() {
    for (seed, width) in [(1, 0.4), (2, 0.5), (3, 0.62)] {
        let (boxes, _) = room_with_door(width, 0);
        orderly_tracks(
            &boxes,
            &format!(
                "--agents 120 --start=-2,0,2,3.4 --exit=-4,-4,4,-3 --seconds 300 --seed {seed}"
            ),
        );
    }
}

#[test]
fn a_building_of_small_rooms_and_thin_walls_empties() {
    let mut boxes = vec![[-2.0, -0.6, 24.0, 0.6]];
    for (x, side) in
        (0..8).flat_map(|column| [(3.0 * column as f32, 1.0_f32), (3.0 * column as f32, -1.0)])
    {
        let between = |x0: f32, x1: f32, near: f32, far: f32| {
            [
                x + x0,
                (side * near).min(side * far),
                x + x1,
                (side * near).max(side * far),
            ]
        };
        boxes.extend([
            between(0.0, 2.95, 0.65, 3.0),
            between(0.0, 2.95, 3.05, 6.0),
            between(2.0, 2.7, 0.5, 0.7),
            between(0.2, 0.8, 3.0, 3.05),
        ]);
    }
    orderly_tracks(&boxes, "--agents 300 --exit=-2,-1,-2,1 --seconds 600");
}

#[test]
fn nobody_feels_a_neighbour_through_a_wall() {
    // Two corridors behind a wall of 2 cm. Each walker is alone in one, and keeps an even pace.
    let boxes = [[0.0, 0.0, 30.0, 0.62], [0.0, 0.64, 30.0, 1.26]];
    let mut checked = 0;
    for seed in 1..16 {
        let tracks = orderly_tracks(
            &boxes,
            &format!("--agents 2 --start=1,0,1.8,2 --exit=29,0,30,2 --seed {seed}"),
        );
        if (tracks[0][0].y < 0.63) != (tracks[1][0].y < 0.63) {
            for track in tracks {
                let strides: Vec<f32> = track[25..]
                    .windows(2)
                    .map(|step| step[0].distance(step[1]))
                    .collect();
                assert!(
                    strides
                        .iter()
                        .all(|stride| (stride - strides[strides.len() - 1]).abs() < 0.004),
                    "{strides:?}"
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 2);
}

#[test]
fn free_speeds_are_those_of_measured_people() {
    let tracks = Run::new(
        &plan(&[[0.0, 0.0, 3000.0, 12.0]]),
        "--agents 300 --start=0,10,3000,11 --exit=0,0,3000,1",
    )
    .tracks();
    let speeds: Vec<f32> = tracks
        .iter()
        .map(|track| track[5].distance(track[15]) * FPS / 10.0)
        .collect();
    let mean = speeds.iter().sum::<f32>() / 300.0;
    let deviation = (speeds
        .iter()
        .map(|speed| (speed - mean).powi(2))
        .sum::<f32>()
        / 300.0)
        .sqrt();
    assert!(
        (1.29..1.39).contains(&mean) && (0.22..0.30).contains(&deviation),
        "{mean} ± {deviation}"
    );
}

#[test]
fn opposing_streams_form_lanes() {
    let tracks = Run::new("", "--scene lanes --agents 400").tracks();
    // In the thick of it, most of those just ahead of and behind a person go that person's way.
    let frame = 70;
    let mut same = 0;
    let mut all = 0;
    let present: Vec<(Vec2, bool)> = tracks
        .iter()
        .filter(|track| track.len() > frame)
        .map(|track| (track[frame], track[0].x < 0.0))
        .filter(|(at, _)| at.x.abs() < 5.0)
        .collect();
    for ((a, a_way), (b, b_way)) in present
        .iter()
        .flat_map(|a| present.iter().map(move |b| (a, b)))
    {
        if a != b && (a.x - b.x).abs() < 3.0 && (a.y - b.y).abs() < 0.3 {
            same += usize::from(a_way == b_way);
            all += 1;
        }
    }
    let eastward = present.iter().filter(|(_, way)| *way).count();
    assert!(
        4 * eastward.min(present.len() - eastward) > present.len(),
        "the streams have not met"
    );
    assert!(4 * same > 3 * all, "{same} of {all}");
}

#[test]
fn a_seed_gives_the_same_tracks_on_every_strategy_and_thread_count() {
    let tracks = |flags: &str| {
        Run::new("", &format!("--agents 6500 --seconds 1.5 --fps 2 {flags}")).read("t.csv")
    };
    let reference = tracks("--strategy brute --threads 1");
    for flags in [
        "--threads 3",
        "--strategy grid --threads 2",
        "--strategy quadtree",
        "--strategy rtree",
    ] {
        assert!(tracks(flags) == reference, "{flags}");
    }
    assert!(tracks("--seed 2") != reference);
}
