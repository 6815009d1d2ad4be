//! The cells of a tile layer, in each form in which they are stored.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use jostle::glam::{I64Vec2, UVec2};

use super::element::Element;
use super::model::Gid;
use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::memory::MemoryLimit;

/// In all layers together: 8,192 tiles square.
const MOST_TILES: u64 = 1 << 26;

/// A finite layer, or a chunk of an infinite one.
pub(super) struct Block {
    /// The column and row of its first cell.
    pub start: I64Vec2,
    pub size: UVec2,
    pub gids: Vec<Gid>,
}

impl Block {
    /// The column, row and tile of each cell that is not empty.
    pub(super) fn placed(&self) -> impl Iterator<Item = (I64Vec2, Gid)> {
        let rows = (0..).zip(self.gids.chunks(self.size.x.max(1) as usize));
        let cells = rows.flat_map(|(y, row)| {
            (0..)
                .zip(row)
                .map(move |(x, &gid)| (I64Vec2::new(x, y), gid))
        });
        (cells.filter(|(_, gid)| gid.number() > 0)).map(|(cell, gid)| (self.start + cell, gid))
    }
}

/// `map_size` stands in where the layer states none. `count` is the number of the map's cells so far.
pub(super) fn blocks(
    layer: &Element<'_>,
    map_size: UVec2,
    count: &mut u64,
    limit: MemoryLimit,
) -> Result<Vec<Block>, Problem> {
    let Some(data) = layer.child("data") else {
        return Ok(Vec::new());
    };
    let whole = (!data.text.trim_ascii().is_empty()).then_some((layer, data));
    let chunks = data.all("chunk").map(|chunk| (chunk, chunk));
    let mut blocks = Vec::new();
    for (owner, content) in whole.into_iter().chain(chunks) {
        let size = UVec2::new(
            owner.whole("width")?.unwrap_or(map_size.x),
            owner.whole("height")?.unwrap_or(map_size.y),
        );
        let start =
            [owner.whole::<i32>("x")?, owner.whole("y")?].map(|place| place.unwrap_or(0).into());
        let cells = size.as_u64vec2().element_product();
        *count += cells;
        if *count > MOST_TILES {
            let cause = format!("the layers are past the limit of {MOST_TILES} tiles");
            return Err(ErrorKind::TooLarge.because(cause).at(content.line));
        }
        // They are there as bytes and as numbers, in lists that grow.
        limit.check(12 * cells, "the tiles of a layer")?;
        let gids = decode(&content.text, data, cells as usize)
            .map_err(|problem| problem.at(content.line))?;
        blocks.push(Block {
            start: start.into(),
            size,
            gids,
        });
    }
    blocks.sort_by_key(|block| (block.start.y, block.start.x));
    Ok(blocks)
}

fn decode(text: &str, data: &Element<'_>, cells: usize) -> Result<Vec<Gid>, Problem> {
    // One more than is needed shows that there are too many, however many that is.
    let gids = match data.get("encoding").unwrap_or_default() {
        "" | "csv" => from_csv(text, cells + 1)?,
        "base64" => from_base64(text, data.get("compression").unwrap_or_default(), cells + 1)?,
        other => {
            return Err(ErrorKind::Unsupported.because(format!(
                "tiles in the encoding {} are not read",
                quoted(other)
            )));
        }
    };
    if gids.len() != cells {
        let amount = if gids.len() > cells { "more" } else { "fewer" };
        return Err(ErrorKind::Broken.because(format!(
            "the data has {amount} than the {cells} tiles of its layer or chunk"
        )));
    }
    Ok(gids)
}

fn from_csv(text: &str, most: usize) -> Result<Vec<Gid>, Problem> {
    let fields = text
        .trim_ascii()
        .split_terminator(',')
        .map(str::trim_ascii)
        .take(most);
    let invalid =
        |field| ErrorKind::Broken.because(format!("{} is not the number of a tile", quoted(field)));
    fields
        .map(|field| field.parse().map(Gid).map_err(|_| invalid(field)))
        .collect()
}

fn from_base64(text: &str, compression: &str, most: usize) -> Result<Vec<Gid>, Problem> {
    let damaged =
        |error: io::Error| ErrorKind::Broken.because(format!("the tile data is damaged: {error}"));
    let unsupported = |cause: &str| Err(ErrorKind::Unsupported.because(cause));
    let digits: String = text.split_ascii_whitespace().collect();
    let packed = BASE64
        .decode(digits)
        .map_err(io::Error::other)
        .map_err(damaged)?;
    let unpacked: Box<dyn Read + '_> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        #[cfg(feature = "tiled-zstd")]
        "zstd" => Box::new(zstd::stream::read::Decoder::with_buffer(&packed[..]).map_err(damaged)?),
        #[cfg(not(feature = "tiled-zstd"))]
        "zstd" => {
            return unsupported(
                "reading tiles packed with Zstandard needs the feature `tiled-zstd` of jostle-io",
            );
        }
        other => return unsupported(&format!("tiles packed with {} are not read", quoted(other))),
    };
    let mut bytes = Vec::new();
    unpacked
        .take(4 * most as u64)
        .read_to_end(&mut bytes)
        .map_err(damaged)?;
    let (words, _) = bytes.as_chunks();
    Ok(words
        .iter()
        .map(|&word| Gid(u32::from_le_bytes(word)))
        .collect())
}
