//! The `.map` grids of the Moving AI benchmarks.

use jostle::Mask;

use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::sheet::Sheet;

const WALKABLE: &[u8] = b".GS";
const BLOCKED: &[u8] = b"@OTW";

pub(crate) fn parse(text: &str) -> Result<Sheet, Problem> {
    let broken = |line: usize, cause: String| ErrorKind::Broken.because(cause).at(line);
    let mut lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty());
    let mut width = None;
    let mut height = None;
    for (number, line) in lines
        .by_ref()
        .take_while(|(_, line)| !line.eq_ignore_ascii_case("map"))
    {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (
            key.to_ascii_lowercase().as_str(),
            value.trim().parse::<u32>(),
        ) {
            ("type", _) => {}
            ("width", Ok(value)) => width = Some(value),
            ("height", Ok(value)) => height = Some(value),
            _ => {
                return Err(broken(
                    number,
                    format!(
                        "expected `type`, `height N`, `width N` or `map`, but found {}",
                        quoted(line)
                    ),
                ));
            }
        }
    }
    let (Some(width), Some(height)) = (width, height) else {
        return Err(broken(
            1,
            "the header must give the height and the width".to_owned(),
        ));
    };

    let mut rows = Vec::new();
    for (number, line) in lines {
        if let Some(cell) = line.chars().find(|&c| {
            !u8::try_from(c).is_ok_and(|c| WALKABLE.contains(&c) || BLOCKED.contains(&c))
        }) {
            return Err(broken(
                number,
                format!(
                    "{} is no kind of cell; those are . G S @ O T W",
                    quoted(&cell.to_string())
                ),
            ));
        } else if line.len() != width as usize {
            return Err(broken(
                number,
                format!("the row has {} cells, but the width is {width}", line.len()),
            ));
        }
        rows.push(line.as_bytes());
    }
    if rows.len() != height as usize {
        return Err(broken(
            text.lines().count(),
            format!(
                "the map has {} rows, but the height is {height}",
                rows.len()
            ),
        ));
    }
    let mask = Mask::from_fn(width, height, |x, y| {
        BLOCKED.contains(&rows[y as usize][x as usize])
    });
    let mut sheet = Sheet::default();
    sheet.push_figure(
        0,
        Figure::unit_cells(mask.map_err(|error| ErrorKind::TooLarge.because(error))?),
        "the map".to_owned(),
    );
    Ok(sheet)
}
