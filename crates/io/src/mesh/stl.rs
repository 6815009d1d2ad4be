//! STL, as text or binary.

use std::io::{self, Cursor};

use jostle::glam::DVec3;

use super::model::{Model, Precision};
use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::identify::binary_stl_size;
use crate::part::Triangle;

const BYTES_OF_A_TRIANGLE: usize = 50;

pub(super) fn parse_binary(bytes: &[u8]) -> Result<Model, Problem> {
    let size = binary_stl_size(bytes)
        .ok_or_else(|| ErrorKind::Broken.because("the file is cut short in its header"))?;
    let is_padding =
        |rest: &[u8]| rest.len() < BYTES_OF_A_TRIANGLE || rest.iter().all(|&byte| byte == 0);
    if size > bytes.len() as u64 || !is_padding(&bytes[size as usize..]) {
        return Err(ErrorKind::Broken.because(format!(
            "the header's count of triangles needs {size} bytes, and the file has {}; it is cut short or damaged",
            bytes.len()
        )));
    }
    // `stl_io` would take a header that begins with `solid` for text.
    let mut plain = bytes.to_vec();
    plain[0] = b'\n';
    let mut triangles = Vec::new();
    read(&plain, &mut triangles).map_err(|error| ErrorKind::Broken.because(error))?;
    model_of(triangles)
}

pub(super) fn parse_text(text: &str, precision: Precision) -> Result<Model, Problem> {
    let (plain, facet_lines) = one_plain_solid(text)?;
    let mut triangles = Vec::new();
    if let Err(error) = read(plain.as_bytes(), &mut triangles) {
        let cause: String = error.to_string().chars().take(100).collect();
        let problem = ErrorKind::Broken.because(format!("a facet is not valid STL: {cause}"));
        let line = facet_lines.get(triangles.len());
        return Err(line
            .into_iter()
            .fold(problem, |problem, &line| problem.at(line)));
    }
    // `stl_io` has checked the text, but reads only `f32`.
    let vertices = plain.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|&word| word == "vertex")?;
        precision.point(words)
    });
    for (corner, vertex) in triangles.iter_mut().flatten().zip(vertices) {
        *corner = vertex;
    }
    let mut model = model_of(triangles)?;
    model.warn_if_coarse(precision);
    Ok(model)
}

/// The facets of all solids as one, in lower case and without normals, and the line of each.
///
/// `stl_io` would stop after the first solid, and refuse the NaN normal that a facet without area often has.
fn one_plain_solid(text: &str) -> Result<(String, Vec<usize>), Problem> {
    let mut plain = "solid all\n".to_owned();
    let mut facet_lines = Vec::new();
    let mut is_closed = true;
    for (number, line) in (1..).zip(text.to_ascii_lowercase().lines()) {
        match line.split_whitespace().next() {
            None => {}
            Some("solid") => is_closed = false,
            Some("endsolid") => is_closed = true,
            Some(word) if is_closed => {
                let cause = format!(
                    "this is not valid STL: {} stands outside a solid",
                    quoted(word)
                );
                return Err(ErrorKind::Broken.because(cause).at(number));
            }
            // Some programs give a solid a colour.
            Some("color") => {}
            Some("facet") => {
                facet_lines.push(number);
                plain.push_str("facet normal 0 0 0\n");
            }
            Some(_) => plain.extend([line, "\n"]),
        }
    }
    if !is_closed {
        return Err(ErrorKind::Broken.because("the file is cut short: `endsolid` is missing"));
    }
    plain.push_str("endsolid\n");
    Ok((plain, facet_lines))
}

/// After an error, `triangles` has those before it.
fn read(bytes: &[u8], triangles: &mut Vec<Triangle>) -> io::Result<()> {
    for facet in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        triangles.push(
            facet?
                .vertices
                .map(|vertex| DVec3::from(vertex.0.map(f64::from))),
        );
    }
    Ok(())
}

fn model_of(triangles: Vec<Triangle>) -> Result<Model, Problem> {
    let mut model = Model::default();
    model.add("0".to_owned(), triangles)?;
    Ok(model)
}
