use crate::ErrorKind;
use crate::error::Problem;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Rows of bodies or trajectories, such as CSV.
    Table,
    /// GeoJSON: a body for each feature.
    GeoJson,
    /// Well-known text: a body for each geometry.
    Wkt,
    /// A Tiled map, as XML or JSON: a body for each object, and for each tile that has collision shapes.
    Tiled,
    /// A Moving AI grid: one tile map of the cells that are not walkable.
    GridMap,
    /// A PNG image: one mask of the pixels whose alpha is above 127.
    Png,
    /// A LAMMPS dump: atoms in space, with a [period](crate::Document::period) for each time step.
    Lammps,
    /// Wavefront OBJ: a mesh for each object.
    Obj,
    /// STL, as text or binary: one mesh.
    Stl,
    /// glTF 2, as text or binary: a mesh for each node of the default scene that has one.
    Gltf,
}

impl Format {
    /// Whether y points down in it, as on a screen.
    pub fn y_points_down(self) -> bool {
        matches!(self, Self::Tiled | Self::GridMap | Self::Png)
    }

    /// Whether it holds triangles in space, which only [`bodies3`](crate::Document::bodies3) gives.
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Obj | Self::Stl | Self::Gltf)
    }

    /// The error for a build that cannot read it.
    pub(crate) fn needs_feature(self) -> Problem {
        ErrorKind::Unsupported.because(format!(
            "reading this format needs the feature `{}` of jostle-io",
            self.feature()
        ))
    }

    fn feature(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::GeoJson => "geojson",
            Self::Wkt => "wkt",
            Self::Tiled => "tiled",
            Self::GridMap => "grid-map",
            Self::Png => "png",
            Self::Lammps => "lammps",
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Gltf => "gltf",
        }
    }
}
