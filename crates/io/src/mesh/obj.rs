//! Wavefront OBJ.

use jostle::glam::DVec3;
use tobj::{LoadError, LoadOptions};

use super::model::{Model, Precision};
use super::polygon::triangulate;
use crate::error::{Problem, quoted};
use crate::part::Triangle;
use crate::{ErrorKind, text};

/// Statements that have no bearing on where the faces are.
const IGNORED: [&str; 27] = [
    "o",
    "g",
    "s",
    "vt",
    "vn",
    "vp",
    "vc",
    "mtllib",
    "usemtl",
    "maplib",
    "usemap",
    "mg",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "cstype",
    "deg",
    "bmat",
    "step",
    "parm",
    "trim",
    "hole",
    "curv2",
    "end",
];

/// An index goes into two `f32`, as its quotient and remainder by this.
const HALF_INDEX: usize = 1 << 16;

pub(super) fn parse(text: &str, precision: Precision) -> Result<Model, Problem> {
    let mut model = Model::default();
    let (plain, vertices) = geometry_alone(text, precision, &mut model)?;
    let mut unread = plain.as_bytes();
    let no_materials = |_: &_| Ok(Default::default());
    let loaded = tobj::load_obj_buf(&mut unread, &LoadOptions::default(), no_materials);
    let last_line = || text::line_at(&plain, plain.len() - unread.len()) - 1;
    let (objects, _) = loaded.map_err(|error| explained(error, last_line()))?;
    let mut crossed = 0;
    for object in objects {
        let name = if object.name == "unnamed_object" {
            "0".to_owned()
        } else {
            object.name
        };
        model.add(name, triangles_of(&object.mesh, &vertices, &mut crossed)?)?;
    }
    if crossed > 0 {
        let warning =
            format!("faces that cross themselves are cut as if they were convex ({crossed})");
        model.warnings.add(warning);
    }
    model.warn_if_coarse(precision);
    Ok(model)
}

/// The vertices, faces and names, each on the line where it ends.
///
/// `tobj` would take a line of three points for a triangle, and refuse a file for its colours, normals or comments.
/// It reads only `f32`, so a vertex is given to it as its index in the list that comes with the text.
fn geometry_alone(
    text: &str,
    precision: Precision,
    model: &mut Model,
) -> Result<(String, Vec<DVec3>), Problem> {
    // Where there are objects, groups only sort their faces by material.
    let has_objects = text
        .lines()
        .any(|line| line.split_whitespace().next() == Some("o"));
    let namer = if has_objects { "o" } else { "g" };
    let mut plain = String::with_capacity(text.len());
    let mut vertices = Vec::new();
    let [mut points, mut lines, mut curves] = [0; 3];
    let mut statement = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim();
        if let Some(start) = line.strip_suffix('\\').filter(|_| !line.starts_with('#')) {
            statement.extend([start, " "]);
            plain.push('\n');
            continue;
        }
        statement.push_str(line);
        let mut words = statement
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'));
        match words.next() {
            Some("v") => {
                let broken = || {
                    ErrorKind::Broken.because("a vertex needs three numbers, with decimal points")
                };
                let index = vertices.len();
                vertices.push(precision.point(words).ok_or_else(|| broken().at(number))?);
                plain.push_str(&format!(
                    "v {} {} 0",
                    index / HALF_INDEX,
                    index % HALF_INDEX
                ));
            }
            Some("f") if words.clone().count() < 3 => {
                return Err(ErrorKind::Broken
                    .because("a face has fewer than three corners")
                    .at(number));
            }
            Some("f") => write_statement(&mut plain, "f", words.map(vertex_of)),
            Some(word) if word == namer => {
                write_statement(&mut plain, "o", statement.split_whitespace().skip(1))
            }
            Some("p") => points += 1,
            Some("l") => lines += 1,
            Some("curv" | "surf") => curves += 1,
            Some(word) if !IGNORED.contains(&word) => {
                let warning = format!(
                    "line {number}: the statement {} is passed over",
                    quoted(word)
                );
                model.warnings.add(warning);
            }
            _ => {}
        }
        plain.push('\n');
        statement.clear();
    }
    if !statement.is_empty() {
        return Err(ErrorKind::Broken.because("the file is cut short in a line that goes on"));
    }
    model.pass_over(points, "points");
    model.pass_over(lines, "lines");
    model.pass_over(curves, "free-form curves and surfaces");
    Ok((plain, vertices))
}

/// A corner is `vertex/texture/normal`. One that lacks its vertex stays as it is, to be refused.
fn vertex_of(corner: &str) -> &str {
    let vertex = corner.split('/').next();
    vertex.filter(|vertex| !vertex.is_empty()).unwrap_or(corner)
}

fn write_statement<'a>(plain: &mut String, keyword: &str, words: impl Iterator<Item = &'a str>) {
    plain.push_str(keyword);
    plain.extend(words.flat_map(|word| [" ", word]));
}

fn explained(error: LoadError, line: usize) -> Problem {
    let broken = |cause: &str| ErrorKind::Broken.because(cause);
    match error {
        LoadError::FaceParseError => broken("a face's corner is not an index").at(line),
        // This is found only at the object's end.
        LoadError::FaceVertexOutOfBounds => broken(&format!(
            "a face at or above line {line} has the index of a vertex that is not there"
        )),
        error => broken(&format!("this is not valid OBJ: {error}")).at(line),
    }
}

/// Counts the faces that cross themselves in `crossed`.
fn triangles_of(
    mesh: &tobj::Mesh,
    vertices: &[DVec3],
    crossed: &mut usize,
) -> Result<Vec<Triangle>, Problem> {
    let indices: &[[_; 3]] = mesh.positions.as_chunks().0;
    let corner = |&index: &u32| {
        let [quotient, remainder, _] = indices[index as usize].map(|half| half as usize);
        vertices[quotient * HALF_INDEX + remainder]
    };
    let mut corners = mesh.indices.iter().map(corner);
    // There are no arities if all are three.
    let mut arities = mesh.face_arities.iter();
    let mut triangles = Vec::new();
    let mut face = Vec::new();
    while corners.len() > 0 {
        face.clear();
        face.extend(
            corners
                .by_ref()
                .take(arities.next().map_or(3, |&arity| arity as usize)),
        );
        *crossed += usize::from(triangulate(&face, &mut triangles)?);
    }
    Ok(triangles)
}
