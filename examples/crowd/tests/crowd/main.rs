//! The `crowd` command, measured from its output alone.

mod outputs;
mod setup;
mod walking;

use std::fs;
use std::process::{Command, Output};

use jostle::Vec2;
use tempfile::TempDir;

const FPS: f32 = 5.0;

struct Run {
    folder: TempDir,
    output: Output,
}

impl Run {
    /// `map` is WKT or a grid, or empty for a built-in scene.
    fn new(map: &str, flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_crowd"));
        command
            .current_dir(&folder)
            .args(["--trajectories", "t.csv", "--out", "."])
            .args(flags.split_whitespace());
        if !flags.contains("--fps") {
            command.arg(format!("--fps={FPS}"));
        }
        if !map.is_empty() {
            fs::write(folder.path().join("plan"), map).unwrap();
            command.args(["--map", "plan"]);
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

    /// Each person's position in each frame.
    fn tracks(&self) -> Vec<Vec<Vec2>> {
        let mut tracks: Vec<Vec<Vec2>> = Vec::new();
        for line in String::from_utf8(self.read("t.csv"))
            .unwrap()
            .lines()
            .skip(1)
        {
            let row: Vec<f32> = line
                .split(',')
                .map(|field| field.parse().unwrap())
                .collect();
            tracks.resize(tracks.len().max(row[1] as usize + 1), Vec::new());
            assert_eq!(tracks[row[1] as usize].len(), row[0] as usize, "{line}");
            tracks[row[1] as usize].push(Vec2::new(row[2], row[3]));
        }
        tracks
    }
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
