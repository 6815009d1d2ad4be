/// Where a point lies in a [`TriangleMesh`](crate::TriangleMesh), or on a [mesh](crate::Shape3::mesh) in space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshPoint {
    triangle: usize,
    weights: [f32; 3],
}

impl MeshPoint {
    /// The index of the triangle.
    pub fn triangle(&self) -> usize {
        self.triangle
    }

    /// The barycentric coordinates: the share of each of its three vertices in the point.
    pub fn weights(&self) -> [f32; 3] {
        self.weights
    }
}

/// One from its parts.
pub fn mesh_point(triangle: usize, weights: [f32; 3]) -> MeshPoint {
    MeshPoint { triangle, weights }
}
