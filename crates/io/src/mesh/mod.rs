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

use self::model::Model;
pub(crate) use self::model::Precision;
use crate::anchor::Anchor;
use crate::error::Problem;
use crate::part::mesh_of;
use crate::{ErrorKind, Format, ReadError, text};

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
    let mesh = text::read_bytes(path).and_then(|bytes| {
        let (format, text) = Format::identify(path, &bytes, None)?;
        if !format.is_mesh() {
            return Err(ErrorKind::Unsupported.because("the file is not OBJ, STL or glTF"));
        }
        let model = parse(format, path, &bytes, text.as_deref(), Precision::Single)?;
        mesh_of(model.triangles(), 1.0, &Anchor::default())
    });
    mesh.map_err(|problem| problem.in_file(path))
}

/// `text` is `None` for a binary file.
#[allow(unused_variables, reason = "each is used by only some formats")]
pub(crate) fn parse(
    format: Format,
    path: &Path,
    bytes: &[u8],
    text: Option<&str>,
    precision: Precision,
) -> Result<Model, Problem> {
    let model: Model = match (format, text) {
        #[cfg(feature = "obj")]
        (Format::Obj, Some(text)) => obj::parse(text, precision),
        #[cfg(feature = "stl")]
        (Format::Stl, Some(text)) => stl::parse_text(text, precision),
        #[cfg(feature = "stl")]
        (Format::Stl, None) => stl::parse_binary(bytes),
        #[cfg(feature = "gltf")]
        (Format::Gltf, Some(text)) => gltf::parse(path, text.as_bytes(), None),
        #[cfg(feature = "gltf")]
        (Format::Gltf, None) => gltf::parse_binary(path, bytes),
        _ => Err(format.needs_feature()),
    }?;
    if model.triangles().next().is_none() {
        let mut causes = vec!["the file has no triangle".to_owned()];
        causes.extend(model.warnings.into_list().into_iter().take(3));
        return Err(ErrorKind::Broken.because(causes.join("; ")));
    }
    Ok(model)
}
