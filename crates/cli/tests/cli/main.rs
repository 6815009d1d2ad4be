//! The `jostle` command, as a user runs it.

mod bench;
mod draw;
mod episodes;
mod far;
mod hulls;
mod pairs;
mod periodic;
mod query;
mod reading;
mod solids;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// A folder of files in which `jostle` runs.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, content)| fs::write(desk.0.path().join(name), content).unwrap());
        desk
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jostle"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    fn output(&self, line: &str) -> String {
        let done = self.command(line).output().unwrap();
        assert!(
            done.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
        String::from_utf8(done.stdout).unwrap()
    }

    /// The output of a run that has no warning.
    fn quiet_output(&self, line: &str) -> String {
        let done = self.command(line).output().unwrap();
        let told = String::from_utf8_lossy(&done.stderr);
        assert!(
            told.lines().all(|line| line.starts_with("note: ")),
            "{line}: {told}"
        );
        String::from_utf8(done.stdout).unwrap()
    }

    fn error(&self, line: &str) -> String {
        let done = self.command(line).output().unwrap();
        assert!(
            matches!(done.status.code(), Some(1 | 2)),
            "{line}: {}",
            done.status
        );
        String::from_utf8(done.stderr).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

const WALKERS: &str =
    "frame,id,x,y\n0,10,0,0\n0,9,0.75,0\n0,2,5,5\n1,10,0,0\n1,9,0,1\n3,10,0,0\n3,2,0,-0.5\n";
