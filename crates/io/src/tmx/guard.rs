//! Checks each file of a Tiled map before the `tiled` crate gets it, which trusts what it reads:
//! it would unpack data of any size, and follow references round in a circle.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Problem, quoted};
use crate::text::{decode, line_at, read_bytes};
use crate::{ErrorKind, ReadError};

const DEEPEST_NESTING: usize = 64;
/// In all layers together: 8,192 tiles square.
const MOST_TILES: u64 = 1 << 26;
/// A file that is asked for this often refers to itself, since finished ones are cached.
const MOST_READS: usize = 8;
const MOST_FILES: usize = 100_000;

pub(super) struct GuardedReader<'a> {
    /// The map, which is read already.
    pub map: (&'a Path, &'a str),
    pub reads: HashMap<PathBuf, usize>,
    /// The first problem, which `tiled` would pass on only as text.
    pub error: Option<ReadError>,
}

impl tiled::ResourceReader for GuardedReader<'_> {
    type Resource = Cursor<Vec<u8>>;
    type Error = ReadError;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, ReadError> {
        let text = self
            .checked_text(path)
            .map_err(|problem| problem.in_file(path));
        text.map(|text| Cursor::new(text.into_bytes()))
            .inspect_err(|error| _ = self.error.get_or_insert_with(|| error.clone()))
    }
}

impl GuardedReader<'_> {
    fn checked_text(&mut self, path: &Path) -> Result<String, Problem> {
        let reads = self
            .reads
            .entry(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
            .or_default();
        *reads += 1;
        if *reads > MOST_READS || self.reads.len() > MOST_FILES {
            return Err(ErrorKind::Broken
                .because("the file refers to itself, by way of templates or tilesets"));
        }
        let text = if path == self.map.0 {
            self.map.1.to_owned()
        } else {
            decode(&read_bytes(path)?)?.into_owned()
        };
        check(&text).map(|()| text)
    }
}

#[derive(Default)]
struct Checker {
    depth: usize,
    tiles: u64,
    /// The number of cells of the layer or chunk that is open.
    cells: u64,
    /// The encoding and the compression of the data that is open.
    data: Option<(String, String)>,
}

fn check(text: &str) -> Result<(), Problem> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut checker = Checker::default();
    loop {
        let start = reader.buffer_position();
        let checked = match reader.read_event() {
            Err(error) => Err(ErrorKind::Broken.because(format!("this is not valid XML: {error}"))),
            Ok(Event::Eof) if checker.depth == 0 => return Ok(()),
            Ok(Event::Eof) => {
                Err(ErrorKind::Broken.because("the file ends before its elements are closed"))
            }
            Ok(Event::Start(element)) => checker.open(&element),
            Ok(Event::Empty(element)) => checker
                .open(&element)
                .map(|()| checker.close(element.name().as_ref())),
            Ok(Event::End(element)) => {
                checker.close(element.name().as_ref());
                Ok(())
            }
            Ok(Event::Text(content)) => checker.content(&content),
            Ok(Event::CData(content)) => checker.content(&content),
            Ok(_) => Ok(()),
        };
        checked.map_err(|problem| problem.at(line_at(text, start)))?;
    }
}

impl Checker {
    fn open(&mut self, element: &BytesStart<'_>) -> Result<(), Problem> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(ErrorKind::TooLarge.because(format!(
                "the nesting is past the limit of {DEEPEST_NESTING} levels"
            )));
        }
        let mut attributes = HashMap::new();
        for attribute in element.attributes() {
            let attribute = attribute.map_err(|error| {
                ErrorKind::Broken.because(format!("this is not valid XML: {error}"))
            })?;
            attributes.insert(
                attribute.key.0,
                String::from_utf8_lossy(&attribute.value).into_owned(),
            );
        }
        let get = |key: &str| attributes.get(key.as_bytes()).cloned().unwrap_or_default();
        let number = |key: &str| match get(key) {
            value if value.is_empty() => Ok(0.0),
            value => (value
                .parse::<f64>()
                .ok()
                .filter(|number| number.abs() < 1e9))
            .ok_or_else(|| {
                ErrorKind::Broken.because(format!(
                    "{key} is {}, which is not a number below 10^9",
                    quoted(&value)
                ))
            }),
        };
        match element.name().as_ref() {
            b"layer" | b"chunk" => {
                self.cells = (number("width")? * number("height")?) as u64;
                number("x").and(number("y"))?;
            }
            b"data" if get("encoding").is_empty() => {
                return Err(ErrorKind::Unsupported.because("tiles as XML elements are not read; save the map with the layer format CSV or Base64"));
            }
            b"data" => self.data = Some((get("encoding"), get("compression"))),
            b"object" => ["x", "y", "width", "height", "rotation"]
                .into_iter()
                .try_for_each(|key| number(key).map(drop))?,
            b"tileset"
                if !get("tilewidth").is_empty()
                    && number("tilewidth")? * number("tileheight")? == 0.0 =>
            {
                return Err(ErrorKind::Broken.because("the tileset's tiles have no size"));
            }
            b"tileset" | b"tile"
                if number("tilecount")?.max(number("id")?) > MOST_TILES as f64 / 64.0 =>
            {
                return Err(ErrorKind::TooLarge.because(format!(
                    "the tileset is past the limit of {} tiles",
                    MOST_TILES / 64
                )));
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8]) {
        self.depth = self.depth.saturating_sub(1);
        self.data.take_if(|_| name == b"data");
    }

    fn content(&mut self, content: &[u8]) -> Result<(), Problem> {
        let content = content.trim_ascii();
        let Some((encoding, compression)) = self.data.as_ref().filter(|_| !content.is_empty())
        else {
            return Ok(());
        };
        if compression == "zstd" && !cfg!(feature = "tiled-zstd") {
            return Err(ErrorKind::Unsupported.because(
                "reading tiles packed with Zstandard needs the feature `tiled-zstd` of jostle-io",
            ));
        }
        self.tiles = self.tiles.saturating_add(self.cells);
        if self.tiles > MOST_TILES {
            return Err(ErrorKind::TooLarge.because(format!(
                "the layers are past the limit of {MOST_TILES} tiles"
            )));
        }
        let found = match encoding.as_str() {
            "csv" => content.split(|&byte| byte == b',').count() as u64,
            _ => {
                unpacked_len(content, compression, 4 * self.cells + 4).map_err(|error| {
                    ErrorKind::Broken.because(format!("the tile data is damaged: {error}"))
                })? / 4
            }
        };
        let amount = if found > self.cells { "more" } else { "fewer" };
        if found == self.cells {
            Ok(())
        } else {
            Err(ErrorKind::Broken.because(format!(
                "the data has {amount} than the {} tiles of its layer or chunk",
                self.cells
            )))
        }
    }
}

/// The size of Base64 data once it is unpacked, or `limit` if that is less.
fn unpacked_len(content: &[u8], compression: &str, limit: u64) -> io::Result<u64> {
    let packed = base64::engine::general_purpose::STANDARD
        .decode(content)
        .map_err(io::Error::other)?;
    let unpacked: Box<dyn Read + '_> = match compression {
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        #[cfg(feature = "tiled-zstd")]
        "zstd" => Box::new(zstd::stream::read::Decoder::with_buffer(&packed[..])?),
        _ => Box::new(&packed[..]),
    };
    io::copy(&mut unpacked.take(limit), &mut io::sink())
}
