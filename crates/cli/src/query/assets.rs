//! The files that questions name, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jostle::{Shape, Shape3};

pub struct Assets {
    folder: PathBuf,
    masks: HashMap<PathBuf, Shape>,
    meshes: HashMap<PathBuf, Shape3>,
}

impl Assets {
    /// Files are sought beside the file of questions, and then in the working directory.
    pub fn beside(questions: Option<&Path>) -> Self {
        let folder = questions.and_then(Path::parent).unwrap_or(Path::new(""));
        Self {
            folder: folder.to_owned(),
            masks: HashMap::new(),
            meshes: HashMap::new(),
        }
    }

    pub fn mask(&mut self, file: PathBuf) -> Result<Shape> {
        let path = self.locate(file);
        cached(&mut self.masks, path, |path| {
            Ok(Shape::mask(jostle_io::read_mask(path)?)?)
        })
    }

    pub fn mesh(&mut self, file: PathBuf) -> Result<Shape3> {
        let path = self.locate(file);
        cached(&mut self.meshes, path, |path| {
            Ok(jostle_io::read_mesh(path)?)
        })
    }

    fn locate(&self, file: PathBuf) -> PathBuf {
        let beside = self.folder.join(&file);
        if beside.exists() { beside } else { file }
    }
}

fn cached<S: Clone>(
    shapes: &mut HashMap<PathBuf, S>,
    path: PathBuf,
    read: impl FnOnce(&Path) -> Result<S>,
) -> Result<S> {
    if !shapes.contains_key(&path) {
        shapes.insert(path.clone(), read(&path)?);
    }
    Ok(shapes[&path].clone())
}
