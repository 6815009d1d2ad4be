//! The `crowd` command, measured from its output alone.

mod choice;
mod groups;
mod measures;
mod mistakes;
mod outputs;
mod setup;
mod walking;

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};

use jostle::Vec2;
use serde_json::Value;
use tempfile::TempDir;

const FPS: f32 = 5.0;
const STATION: &str = include_str!("../../station.toml");

/// A row of a table, by the names of its columns.
#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Row(BTreeMap<String, String>);

impl Row {
    fn number(&self, column: &str) -> f32 {
        self.0[column].parse().unwrap()
    }
}

struct Run {
    folder: TempDir,
    output: Output,
}

impl Run {
    /// `map` is WKT or a grid, or empty for a built-in scene.
    fn new(map: &str, flags: &str) -> Self {
        match map {
            "" => Self::among(&[], flags),
            _ => Self::among(&[("plan", map.as_bytes())], &format!("--map plan {flags}")),
        }
    }

    fn of_scenario(toml: &str, flags: &str) -> Self {
        Self::among(
            &[("s.toml", toml.as_bytes())],
            &format!("--scenario s.toml {flags}"),
        )
    }

    /// In a folder that has these files.
    fn among(files: &[(&str, &[u8])], flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_crowd"));
        command
            .current_dir(&folder)
            .args(["--trajectories", "t.csv", "--out", "."])
            .args(flags.split_whitespace());
        if !flags.contains("--fps") {
            command.arg(format!("--fps={FPS}"));
        }
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        Self {
            output: command.output().unwrap(),
            folder,
        }
    }

    fn summary(&self) -> String {
        assert!(
            self.output.status.success(),
            "{}",
            String::from_utf8_lossy(&self.output.stderr)
        );
        String::from_utf8(self.output.stdout.clone()).unwrap()
    }

    fn error(&self) -> String {
        assert!(
            matches!(self.output.status.code(), Some(1 | 2)),
            "{:?}",
            self.output
        );
        String::from_utf8(self.output.stderr.clone()).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        self.summary();
        fs::read(self.folder.path().join(name)).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.read("summary.json")).unwrap()
    }

    #[track_caller]
    fn assert_all_left(&self) {
        assert!(self.summary().contains(": all "), "{}", self.summary());
    }

    /// Until all had left.
    fn seconds(&self) -> f64 {
        self.assert_all_left();
        self.json()["time_s"].as_f64().unwrap()
    }

    fn table(&self, name: &str) -> Vec<Row> {
        let text = self.read(name);
        csv::Reader::from_reader(&text[..])
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    /// Frame, id and position.
    fn samples(&self) -> Vec<(usize, usize, Vec2)> {
        let text = self.read("t.csv");
        let rows = csv::Reader::from_reader(&text[..])
            .into_deserialize()
            .map(Result::unwrap);
        rows.map(|(frame, id, x, y)| (frame, id, Vec2::new(x, y)))
            .collect()
    }

    /// Each person's position in each frame, if all are there from the first.
    fn tracks(&self) -> Vec<Vec<Vec2>> {
        let mut tracks: Vec<Vec<Vec2>> = Vec::new();
        for (frame, id, position) in self.samples() {
            tracks.resize(tracks.len().max(id + 1), Vec::new());
            assert_eq!(tracks[id].len(), frame, "person {id}");
            tracks[id].push(position);
        }
        tracks
    }
}

/// A scenario on a floor of boxes, which takes its first two lines.
fn scenario(boxes: &[[f32; 4]], rest: &str) -> String {
    format!("[floor]\nwkt = \"{}\"\n{rest}", plan(boxes))
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.into_iter().collect();
    assert!(!values.is_empty());
    values.iter().sum::<f32>() / values.len() as f32
}

/// A floor of boxes, each given by two corners.
fn plan(boxes: &[[f32; 4]]) -> String {
    let polygon = |[x0, y0, x1, y1]: &[f32; 4]| {
        format!("(({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))")
    };
    format!(
        "MULTIPOLYGON ({})",
        boxes.iter().map(polygon).collect::<Vec<_>>().join(", ")
    )
}

/// A room above y = 0 with a door of `width`, and the flags that lead people out through it.
fn room_with_door(width: f32, people: usize) -> (Vec<[f32; 4]>, String) {
    let boxes = vec![
        [-4.0, 0.0, 4.0, 8.0],
        [-width / 2.0, -1.0, width / 2.0, 0.0],
        [-4.0, -4.0, 4.0, -1.0],
    ];
    (
        boxes,
        format!("--agents {people} --start=-4,0,4,8 --exit=-4,-4,4,-3 --seconds 600"),
    )
}
