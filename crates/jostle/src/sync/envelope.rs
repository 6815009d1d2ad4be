//! What goes around the bytes of a save or a delta: a name and a header before, and a checksum after.
//!
//! It is the same in every version, so that a newer file can be told from a damaged one.

use std::io::{self, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{ensure, invalid};
use crate::{Error, FormatError};

const CHECKSUM_BYTES: usize = 4;
/// In [`Header::world`], beside the dimensions.
const WIDE: u8 = 4;

/// Why a world cannot be loaded from a reader.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The reader has failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// What it gave is refused, as by [`from_bytes`](crate::WorldOf::from_bytes).
    #[error(transparent)]
    Refused(#[from] Error),
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    world: u8,
    /// That of the contents.
    len: u64,
}

/// One format, for one kind of world.
pub(super) struct Envelope {
    pub name: &'static [u8],
    /// The one that is written, and the latest that is read.
    pub version: u32,
    /// For errors.
    pub title: &'static str,
    pub dimensions: usize,
    pub is_wide: bool,
}

impl Envelope {
    fn world(&self) -> u8 {
        self.dimensions as u8 | if self.is_wide { WIDE } else { 0 }
    }

    pub(super) fn seal(&self, contents: &impl Serialize) -> Vec<u8> {
        const INFALLIBLE: &str = "all lists know their lengths";
        let len = postcard::experimental::serialized_size(contents).expect(INFALLIBLE);
        let header = Header {
            version: self.version,
            world: self.world(),
            len: len as u64,
        };
        let mut bytes = postcard::to_extend(&header, self.name.to_vec()).expect(INFALLIBLE);
        bytes.reserve_exact(len + CHECKSUM_BYTES);
        let mut bytes = postcard::to_extend(contents, bytes).expect(INFALLIBLE);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Error> {
        let (header, contents) = self.unseal(bytes)?;
        if header.version > self.version {
            return Err(FormatError::Newer {
                version: header.version,
                supported: self.version,
            }
            .into());
        }
        let dimensions = header.world & !WIDE;
        ensure(
            header.version > 0 && (2..=3).contains(&dimensions),
            "the header is wrong",
        )?;
        if header.world != self.world() {
            return Err(FormatError::OtherWorld {
                dimensions,
                is_wide: header.world & WIDE != 0,
            }
            .into());
        }
        match postcard::take_from_bytes(contents) {
            Ok((value, [])) => Ok(value),
            Err(postcard::Error::SerdeDeCustom) => {
                Err(invalid("a shape cannot be made, or a variant is unknown"))
            }
            _ => Err(invalid("they do not follow the format")),
        }
    }

    /// Reads up to the end of one envelope, or as far as it takes to refuse it. Memory grows only with what arrives.
    pub(super) fn read(&self, mut reader: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Err(FormatError::CutShort { len, needed }) = self.measure(&bytes) {
            if reader.by_ref().take(needed - len).read_to_end(&mut bytes)? as u64 != needed - len {
                break;
            }
        }
        Ok(bytes)
    }

    /// The header and where the contents begin, if the bytes are as many as it says.
    fn measure(&self, bytes: &[u8]) -> Result<(Header, usize), FormatError> {
        let len = bytes.len() as u64;
        let one_more = FormatError::CutShort {
            len,
            needed: len + 1,
        };
        let Some(rest) = bytes.strip_prefix(self.name) else {
            return Err(if self.name.starts_with(bytes) {
                one_more
            } else {
                FormatError::Foreign {
                    expected: self.title,
                }
            });
        };
        let (header, rest): (Header, _) =
            postcard::take_from_bytes(rest).map_err(|error| match error {
                postcard::Error::DeserializeUnexpectedEnd => one_more,
                _ => FormatError::Damaged,
            })?;
        let start = bytes.len() - rest.len();
        let needed = header.len.saturating_add((start + CHECKSUM_BYTES) as u64);
        match len.checked_sub(needed) {
            None => Err(FormatError::CutShort { len, needed }),
            Some(0) => Ok((header, start)),
            Some(count) => Err(FormatError::TrailingBytes { count }),
        }
    }

    fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<(Header, &'a [u8]), FormatError> {
        let (header, start) = self.measure(bytes)?;
        let (checked, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if crc32fast::hash(checked).to_le_bytes() != checksum {
            return Err(FormatError::Damaged);
        }
        Ok((header, &checked[start..]))
    }
}
