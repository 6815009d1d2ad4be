//! TMX, TSX and TX as a tree.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{Element, Growth};
use crate::ErrorKind;
use crate::error::Problem;
use crate::text::LineCounter;

pub(super) fn parse(text: &str, mut growth: Growth) -> Result<Element<'_>, Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut lines = LineCounter::new(text);
    // The elements that have begun and not ended, the outermost first.
    let mut open: Vec<Element<'_>> = Vec::new();
    loop {
        let line = lines.line_at(reader.buffer_position() as usize);
        let content = match reader.read_event().map_err(|error| invalid(error, line))? {
            Event::Start(start) => {
                open.push(element(&start, line)?);
                if !is_placed_tile(&open) {
                    growth.admit(&open[open.len() - 1], open.len() - 1)?;
                }
                continue;
            }
            Event::End(_) => match close(&mut open) {
                Some(root) => return Ok(root),
                None => continue,
            },
            Event::Text(content) => content.xml10_content(),
            Event::CData(content) => content.xml10_content(),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.into_inner());
                unescape(&reference)
                    .map_err(|error| invalid(error, line))?
                    .into_owned()
                    .into()
            }
            Event::Eof if open.is_empty() => {
                return Err(ErrorKind::Broken.because("the file has no map"));
            }
            Event::Eof => {
                return Err(invalid(
                    "the file ends before its elements are closed",
                    line,
                ));
            }
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            append(element, content);
        }
    }
}

fn element<'a>(start: &BytesStart<'_>, line: usize) -> Result<Element<'a>, Problem> {
    let mut element = Element::new(start.name().0, line);
    // The check for a key that comes twice would take quadratic time.
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| invalid(error, line))?;
        let value = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| invalid(error, line))?;
        element.set(attribute.key.0, value);
    }
    Ok(element)
}

/// Ends the innermost element, and gives it if it is the root.
fn close<'a>(open: &mut Vec<Element<'a>>) -> Option<Element<'a>> {
    let is_placed_tile = is_placed_tile(open);
    let element = open.pop()?;
    let Some(parent) = open.last_mut() else {
        return Some(element);
    };
    if is_placed_tile {
        let list = parent.text.to_mut();
        list.push_str(element.get("gid").unwrap_or("0"));
        list.push(',');
    } else {
        parent.children.push(element);
    }
    None
}

/// The oldest form of a layer has an element for each cell. Those are far too many for a tree, and become CSV.
fn is_placed_tile(open: &[Element<'_>]) -> bool {
    matches!(open, [.., parent, last] if last.name == "tile" && (parent.name == "data" || parent.name == "chunk"))
}

fn append<'a>(element: &mut Element<'a>, content: Cow<'a, str>) {
    // Only in a property is white space part of the content.
    if element.name != "property" && element.name != "item" && content.trim_ascii_start().is_empty()
    {
        return;
    }
    if element.text.is_empty() {
        element.text = content;
    } else {
        element.text.to_mut().push_str(&content);
    }
}

fn invalid(error: impl Display, line: usize) -> Problem {
    ErrorKind::Broken
        .because(format!("this is not valid XML: {error}"))
        .at(line)
}
