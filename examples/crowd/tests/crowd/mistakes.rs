//! A mistake in a scenario file gets its line and its cause.

use crate::Run;

const GOOD: &str = r#"seconds = 5
[floor]
wkt = """
POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))
POLYGON ((20 0, 25 0, 25 5, 20 5, 20 0))
"""
[exits]
door = [9, 0, 10, 2]
[waypoints]
desk = [4, 4, 5, 5]
[groups.guests]
count = 10
start = [0, 0, 5, 5]
via = ["desk"]
exits = ["door"]
speed = 1.2
[lines]
middle = [7, 0, 7, 10]
[areas]
corner = [0, 0, 2, 2]
[model]
time_gap = 1
"#;

#[test]
fn each_mistake_gets_its_line_and_cause_and_leaves_no_file() {
    Run::of_scenario(GOOD, "").summary();
    // The line that is replaced, its new text, the line that is blamed, and a part of the cause.
    for (line, text, blamed, cause) in [
        (1, "seconds = ", 1, ""),
        (1, r#"name = "\u001b[2J""#, 1, "a name must be one line"),
        (1, "secs = 5", 1, "unknown field `secs`"),
        (1, "seconds = -1", 1, "`seconds` must be from 0"),
        (1, "interval = 0.25", 1, "multiple of the step"),
        (2, "[floor]\nfile = 'a.wkt'", 2, "either `file` or `wkt`"),
        (5, "POLYGON ((20 0, 25 x, 25 5, 20 5, 20 0))", 5, ""),
        (8, "", 2, "no exit"),
        (8, "door = [9, 0, 10]", 8, "two points"),
        (8, "door = [9, 0, 10, 2, 7]", 8, "two points"),
        (8, "door = [9, 0, 10, nan]", 8, "coordinate"),
        (
            8,
            "door = [90, 0, 91, 2]",
            8,
            "the exit door cannot be reached: it has no floor",
        ),
        (
            8,
            "door = [24, 0, 25, 2]",
            11,
            "no exit can be reached from the start",
        ),
        (
            8,
            "door = [9, 0, 10, 2]\ndoor = [0, 0, 1, 1]",
            9,
            "duplicate",
        ),
        (
            10,
            "desk = [21, 1, 22, 2]",
            11,
            "the waypoint desk cannot be reached from the start",
        ),
        (11, "[[groups]]", 11, ""),
        (12, "", 11, "either `count` or `inflow`"),
        (12, "count = 'ten'", 12, "expected a number"),
        (12, "count = 2.5", 12, "whole number"),
        (12, "count = 900", 11, "900 people do not fit"),
        (
            12,
            "count = 2e7",
            12,
            "`count` must be from 0 to 10000000, but it is 2e7",
        ),
        (12, "inflow = { rate = 1 }", 12, "missing field `until`"),
        (12, "inflow = { rate = 0, until = 9 }", 12, "`rate` must be"),
        (
            12,
            "inflow = { rate = 1, from = 20, until = 9 }",
            12,
            "`until` must be from 20",
        ),
        (
            12,
            "inflow = { rate = 1e5, until = 1e6 }",
            11,
            "more than 10000000 people",
        ),
        (
            13,
            "start = [11, 0, 15, 5]",
            13,
            "the start of guests lies outside the floor",
        ),
        (13, "start = [1, 1, 1, 5]", 13, "has no area"),
        (13, "start = [[0, 0], [5, 5], [5, 0], [0, 5]]", 13, ""),
        (13, "start = [0, 0, 0.05, 0.05]", 11, "no room"),
        (
            14,
            "via = ['dsek']",
            14,
            "unknown waypoint `dsek`, expected one of `desk`",
        ),
        (15, "exits = ['desk']", 15, "unknown exit `desk`"),
        (15, "exits = 'door'", 15, "expected a list"),
        (15, "exits = []", 15, "is empty"),
        (16, "sped = 1", 16, "unknown field `sped`"),
        (
            16,
            "speed = 5",
            16,
            "`speed` must be from 0.05 to 3, but it is 5",
        ),
        (16, "speed = [2, 1]", 16, "greater end first"),
        (16, "speed = [1, 2, 3]", 16, "expected a number, a range"),
        (
            16,
            "speed = { mean = 0.5, deviation = 0.4 }",
            16,
            "reach from -0.50 to 1.50",
        ),
        (
            16,
            "speed = { mean = 1, sd = 0.1 }",
            16,
            "expected a number, a range",
        ),
        (16, "delay = inf", 16, "`delay` must be"),
        (18, "middle = [7, 0, 7, 0]", 18, "must differ"),
        (
            18,
            "middle = [12, 0, 12, 10]",
            18,
            "the line middle lies outside the floor",
        ),
        (
            20,
            "corner = [12, 0, 14, 2]",
            20,
            "the area corner lies outside the floor",
        ),
        (
            22,
            "timegap = 1",
            22,
            "unknown parameter `timegap`, expected one of `radius`",
        ),
        (22, "time_gap = 0", 22, "`time_gap` must be from"),
    ] {
        let mut lines: Vec<&str> = GOOD.lines().collect();
        lines[line - 1] = text;
        let run = Run::of_scenario(&lines.join("\n"), "");
        let error = run.error();
        assert!(
            error.contains(&format!("s.toml, line {blamed}: ")) && error.contains(cause),
            "{text}: {error}"
        );
        assert_eq!(run.folder.path().read_dir().unwrap().count(), 1, "{text}");
    }
}

#[test]
fn a_missing_file_and_flags_that_contradict_a_scenario_are_errors() {
    assert!(
        Run::among(&[], "--scenario none.toml")
            .error()
            .contains("cannot read none.toml")
    );
    let error = Run::of_scenario("\nfloor.file = 'none.wkt'\ngroups.a.count = 1", "").error();
    assert!(error.contains("s.toml, line 2: none.wkt"), "{error}");
    assert!(
        Run::of_scenario(GOOD, "--agents 5")
            .error()
            .contains("cannot be used with")
    );
}

#[test]
fn no_result_overwrites_the_input() {
    for name in ["t.csv", "people.csv"] {
        let run = Run::among(&[(name, GOOD.as_bytes())], &format!("--scenario {name}"));
        assert!(run.error().contains("would overwrite"));
        assert_eq!(
            std::fs::read_to_string(run.folder.path().join(name)).unwrap(),
            GOOD
        );
    }
}
