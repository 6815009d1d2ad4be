//! Files of triangles in space.

#[cfg(feature = "gltf")]
mod gltf;
mod model;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "obj")]
mod polygon;
#[cfg(feature = "stl")]
mod stl;

use std::path::Path;

use jostle::Shape3;

use self::model::{Model, Precision};
use crate::anchor::Anchor;
use crate::error::Problem;
use crate::identify::{Content, identify};
use crate::part::mesh_of;
use crate::source::Source;
use crate::{ErrorKind, Format, ReadError, ReadOptions};

/// All the triangles of an OBJ, STL or glTF file as one mesh, in the file's order.
///
/// Those of glTF are the default scene's, placed by their nodes. Axes and units stay as they are, and corners at one
/// place become one vertex. [`Document`](crate::Document) gives each object apart, and says what was passed over.
///
/// ```no_run
/// # use jostle::{Body, Vec3, World3};
/// let mut world = World3::new();
/// let level = jostle_io::read_mesh("level.glb")?;
/// world.insert(Body::new(level, Vec3::ZERO).with_static(true))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_mesh(path: impl AsRef<Path>) -> Result<Shape3, ReadError> {
    let path = path.as_ref();
    let options = ReadOptions::new();
    let mesh = Source::open(path).and_then(|source| {
        let (format, mut content) = identify(path, source, &options)?;
        if !format.is_mesh() {
            return Err(ErrorKind::Unsupported.because("the file is not OBJ, STL or glTF"));
        }
        let model = parse(format, path, &mut content, &options)?;
        mesh_of(model.triangles(), 1.0, &Anchor::default())
    });
    mesh.map_err(|problem| problem.in_file(path))
}

#[allow(unused_variables, reason = "each is used by only some formats")]
pub(crate) fn parse(
    format: Format,
    path: &Path,
    content: &mut Content<'_>,
    options: &ReadOptions,
) -> Result<Model, Problem> {
    let precision = if options.has_own_origins {
        Precision::Double
    } else {
        Precision::Single
    };
    let model: Model = match (format, content) {
        #[cfg(feature = "obj")]
        (Format::Obj, Content::Text(text)) => obj::parse(text.read_all()?, precision),
        #[cfg(feature = "stl")]
        (Format::Stl, Content::Text(text)) => stl::parse_text(text.read_all()?, precision),
        #[cfg(feature = "stl")]
        (Format::Stl, Content::Binary(bytes)) => stl::parse_binary(bytes),
        #[cfg(feature = "gltf")]
        (Format::Gltf, Content::Text(text)) => gltf::parse(path, text.read_all()?.as_bytes(), None),
        #[cfg(feature = "gltf")]
        (Format::Gltf, Content::Binary(bytes)) => gltf::parse_binary(path, bytes),
        _ => Err(format.needs_feature()),
    }?;
    if model.triangles().next().is_none() {
        let mut causes = vec!["the file has no triangle".to_owned()];
        causes.extend(model.warnings.texts().iter().take(3).cloned());
        return Err(ErrorKind::Broken.because(causes.join("; ")));
    }
    Ok(model)
}
