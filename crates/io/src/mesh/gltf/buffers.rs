//! The bytes of a glTF file: in its binary chunk, in data URIs, or in files beside it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::Index;
use gltf::json::buffer::View;
use percent_encoding::percent_decode_str;

use super::schema::{Root, item};
use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::memory::MemoryLimit;
use crate::source::Source;

pub(super) struct Buffers<'a> {
    pub root: &'a Root,
    folder: &'a Path,
    chunk: Option<&'a [u8]>,
    /// For each buffer, the first that has its URI.
    firsts: Vec<usize>,
    /// Each is loaded on first use, so one that holds only images or animations may be missing.
    loaded: Vec<OnceCell<Result<Vec<u8>, Problem>>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(root: &'a Root, path: &'a Path, chunk: Option<&'a [u8]>) -> Self {
        let mut by_uri = HashMap::new();
        let numbered = root.buffers.iter().enumerate();
        Self {
            root,
            folder: path.parent().unwrap_or(Path::new("")),
            chunk,
            firsts: numbered
                .map(|(index, buffer)| *by_uri.entry(&buffer.uri).or_insert(index))
                .collect(),
            loaded: vec![OnceCell::new(); root.buffers.len()],
        }
    }

    /// The bytes of a view, and its stride if it has one.
    pub(super) fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Problem> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = match &item(&self.root.buffers, view.buffer, "buffer")?.uri {
            Some(uri) => {
                let cell = &self.loaded[self.firsts[view.buffer.value()]];
                cell.get_or_init(|| self.load(uri))
                    .as_deref()
                    .map_err(Problem::clone)?
            }
            None => (self.chunk.filter(|_| view.buffer.value() == 0)).ok_or_else(|| {
                ErrorKind::Broken.because(format!("buffer {} has no data", view.buffer))
            })?,
        };
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            return Err(ErrorKind::Broken.because(format!(
                "buffer {} is cut short: it has {} bytes, and view {index} needs {end}",
                view.buffer,
                buffer.len()
            )));
        }
        Ok((
            &buffer[start as usize..end as usize],
            view.byte_stride.map(|stride| stride.0),
        ))
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>, Problem> {
        if uri.starts_with("data:") {
            let digits = uri
                .split_once(";base64,")
                .map(|(_, digits)| digits.trim_end_matches('='));
            let bytes = digits.and_then(|digits| STANDARD_NO_PAD.decode(digits).ok());
            return bytes.ok_or_else(|| {
                ErrorKind::Broken.because("a buffer's data URI is not valid base64")
            });
        }
        let name = percent_decode_str(uri)
            .decode_utf8_lossy()
            .replace('\\', "/");
        if uri.contains(':') || name.starts_with('/') || Path::new(&name).is_absolute() {
            return Err(ErrorKind::Unsupported.because(format!(
                "the buffer {} is remote or has an absolute path; put it beside the file, or export a .glb",
                quoted(uri)
            )));
        }
        let path = self.folder.join(&name);
        // A pipe or a device might never end.
        if !path.is_file() {
            return Err(ErrorKind::Io.because(format!(
                "the buffer {} is not beside the file",
                quoted(&name)
            )));
        }
        Source::open(&path)?.into_bytes(MemoryLimit::default())
    }
}
