use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::args::Args;
use crate::scenario::Scenario;

/// Refuses to write over the input, or twice to one file. `names` are those of the results.
pub(super) fn check(
    args: &Args,
    scenario: &Scenario,
    names: impl Iterator<Item = &'static str>,
) -> Result<()> {
    let results: Vec<_> = names
        .filter_map(|name| real(&args.out.join(name)))
        .collect();
    let trajectories = args.trajectories.as_deref().and_then(real);
    for source in &scenario.sources {
        match real(source) {
            Some(path) if results.contains(&path) => {
                bail!(
                    "a result would overwrite {}; choose another --out",
                    source.display()
                )
            }
            Some(path) if Some(&path) == trajectories.as_ref() => {
                bail!(
                    "--trajectories would overwrite {}; choose another file",
                    source.display()
                )
            }
            _ => {}
        }
    }
    if trajectories.is_some_and(|path| results.contains(&path)) {
        bail!("another result has the name given to --trajectories; choose another file");
    }
    Ok(())
}

/// The path without links or `..`. Only its folder has to exist.
fn real(path: &Path) -> Option<PathBuf> {
    let in_real_folder = || {
        Some(
            path.with_file_name(".")
                .canonicalize()
                .ok()?
                .join(path.file_name()?),
        )
    };
    path.canonicalize().ok().or_else(in_real_folder)
}
