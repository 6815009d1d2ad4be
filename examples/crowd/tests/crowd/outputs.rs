use crate::{Run, STATION, plan, room_with_door, scenario};

#[test]
fn the_limit_is_no_error_and_all_pictures_are_written() {
    let run = Run::new("", "--scene bottleneck --seconds 10 --gif");
    let inside = run
        .tracks()
        .iter()
        .filter(|track| track.len() == 51)
        .count();
    assert!(run.summary().starts_with(&format!(
        "bottleneck: {inside} of 200 people are still inside after 10.0 s"
    )));
    for (name, start) in [
        ("density.png", &b"\x89PNG"[..]),
        ("remaining.png", b"\x89PNG"),
        ("replay.gif", b"GIF89a"),
        ("replay.html", b"<!doctype"),
    ] {
        assert!(run.read(name).starts_with(start), "{name}");
    }
}

#[test]
fn frames_between_steps_are_interpolated() {
    let (boxes, flags) = room_with_door(1.0, 3);
    let [coarse, fine] =
        [5, 30].map(|fps| Run::new(&plan(&boxes), &format!("{flags} --fps {fps}")).tracks());
    for (coarse, fine) in coarse.iter().zip(&fine) {
        assert!(
            coarse
                .iter()
                .zip(fine.iter().step_by(6))
                .all(|(a, b)| a.distance(*b) < 0.002)
        );
        assert!(fine[1].distance(fine[0].lerp(fine[3], 1.0 / 3.0)) < 0.002 && fine[1] != fine[0]);
    }
}

#[test]
fn a_maps_name_stays_text_in_the_replay() {
    let name = if cfg!(windows) {
        "a&b.wkt"
    } else {
        "<!--<script>&.wkt"
    };
    let floor = plan(&[[0.0, 0.0, 5.0, 5.0]]);
    let run = Run::among(
        &[(name, floor.as_bytes())],
        &format!("--map {name} --exit=0,0,1,1"),
    );
    assert_eq!(replay_data(&run)["name"], name);
}

#[test]
fn names_stay_text_in_every_result() {
    let name = "=1+1,\"</script> &";
    let key = serde_json::to_string(name).unwrap();
    let rest = format!(
        "exits.{key} = [9, 0, 10, 4]\ngroups.{key} = {{ count = 3, start = [0, 0, 2, 4] }}\n\
         lines.{key} = [5, 0, 5, 4]\nareas.{key} = [3, 0, 6, 4]\n"
    );
    let floor = scenario(&[[0.0, 0.0, 10.0, 4.0]], "");
    let run = Run::of_scenario(&format!("name = {key}\n{rest}{floor}"), "--gif");
    for (table, column) in [
        ("people.csv", "group"),
        ("people.csv", "exit"),
        ("crossings.csv", "line"),
        ("crossings.csv", "group"),
        ("flows.csv", "line"),
        ("areas.csv", "area"),
    ] {
        assert_eq!(run.table(table)[0].0[column], format!("'{name}"));
    }
    assert_eq!(run.json()["groups"][0]["name"], name);
    assert_eq!(replay_data(&run)["groups"][0], name);
}

#[test]
fn a_name_with_a_semicolon_is_quoted() {
    let rest = "[exits]\nout = [9, 0, 10, 4]\n[groups.'a;=1+1']\ncount = 1";
    let run = Run::of_scenario(&scenario(&[[0.0, 0.0, 10.0, 4.0]], rest), "");
    assert!(String::from_utf8_lossy(&run.read("people.csv")).contains(",\"a;=1+1\","));
    assert_eq!(run.table("people.csv")[0].0["group"], "a;=1+1");
}

fn replay_data(run: &Run) -> serde_json::Value {
    let page = String::from_utf8(run.read("replay.html")).unwrap();
    let (_, data) = page.split_once("application/json\">").unwrap();
    serde_json::from_str(data.split_once('<').unwrap().0).unwrap()
}

#[test]
fn the_replay_has_each_person_from_when_they_came_and_with_their_group() {
    let run = Run::of_scenario(STATION, "--seconds 70 --fps 0.1");
    let data = replay_data(&run);
    let people = run.table("people.csv");
    let tracks: Vec<[usize; 3]> = serde_json::from_value(data["tracks"].clone()).unwrap();
    assert_eq!(tracks.len(), people.len());
    for ([first, samples, group], person) in tracks.into_iter().zip(people) {
        assert_eq!(data["groups"][group], person.0["group"]);
        let until = person.0["left_s"].parse().unwrap_or(70.0);
        assert!((first as f32 * 0.2 - person.number("entered_s")).abs() < 0.21);
        assert!(((first + samples) as f32 * 0.2 - until).abs() < 0.21);
    }
}
