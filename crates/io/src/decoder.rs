//! The one place where bytes become text.

use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A table has few words to go by, so the detector is told to expect a Western European language.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// What Windows and Python call some encodings, and the labels of those.
const ALIASES: [(&str, &str); 7] = [
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("latin-1", "latin1"),
    ("utf-8-sig", "utf-8"),
];

/// Turns bytes into text piece by piece, as the readers of this crate do.
///
/// A byte-order mark decides the encoding. Without one, it is detected from the first piece that is not ASCII.
///
/// ```
/// let mut decoder = jostle_io::TextDecoder::new();
/// let mut text = String::new();
/// decoder.decode(b"Zo\xeb\n", true, &mut text);
/// assert_eq!(text, "Zoë\n");
/// assert!(decoder.warning().unwrap().contains("windows-1252"));
/// ```
pub struct TextDecoder {
    decoder: Decoder,
    /// Until the encoding is known.
    detector: Option<Box<EncodingDetector>>,
    has_begun: bool,
    is_guessed: bool,
    has_replaced: bool,
}

impl TextDecoder {
    /// One that finds the encoding itself.
    pub fn new() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            detector: Some(Box::new(EncodingDetector::new(Iso2022JpDetection::Deny))),
            has_begun: false,
            is_guessed: false,
            has_replaced: false,
        }
    }

    /// One for the encoding with this [label](https://encoding.spec.whatwg.org/#names-and-labels), such as
    /// `cp1251` or `shift_jis`, if there is such a one.
    pub fn for_encoding(label: &str) -> Option<Self> {
        let label = label.to_ascii_lowercase();
        let label = ALIASES
            .iter()
            .find(|(alias, _)| *alias == label)
            .map_or(&*label, |(_, label)| label);
        let mut this = Self::new();
        this.settle(Encoding::for_label_no_replacement(label.as_bytes())?);
        Some(this)
    }

    /// Appends the next piece to `text`. Pieces should end with a line, so that the detector sees whole words.
    pub fn decode(&mut self, piece: &[u8], is_last: bool, text: &mut String) {
        self.detect(piece, is_last);
        let room = self.decoder.max_utf8_buffer_length(piece.len());
        text.reserve(room.unwrap_or(piece.len()));
        let (_, read, has_replaced) = self.decoder.decode_to_string(piece, text, is_last);
        debug_assert_eq!(read, piece.len());
        self.has_replaced |= has_replaced;
        if is_last {
            // The library's decoder would panic if it were used again.
            self.settle(self.decoder.encoding());
        }
    }

    /// What is in doubt about the text so far: a guess at its encoding, or bytes that are no characters.
    pub fn warning(&self) -> Option<String> {
        let name = self.decoder.encoding().name();
        if self.has_replaced {
            Some(format!(
                "the text is read as {name}, but some bytes are not valid in that, and became \u{fffd}"
            ))
        } else {
            (self.is_guessed)
                .then(|| format!("the text is not Unicode, and its encoding is taken to be {name}"))
        }
    }

    fn detect(&mut self, piece: &[u8], is_last: bool) {
        let Some(detector) = self.detector.as_mut().filter(|_| !piece.is_empty()) else {
            return;
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if let Some(encoding) = unicode_at_start(piece).filter(|_| is_first) {
            self.settle(encoding);
        } else if detector.feed(piece, is_last) {
            let guess = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow);
            // `µm` in Windows-1252 is a common character in Big5, and two in a header are enough to mislead.
            self.settle(if guess == BIG5 { WINDOWS_1252 } else { guess });
            self.is_guessed = guess != UTF_8;
        }
    }

    fn settle(&mut self, encoding: &'static Encoding) {
        self.decoder = encoding.new_decoder();
        self.detector = None;
    }
}

/// The detector knows no UTF-16. Without a mark, that shows in the zero bytes of its first ASCII characters.
fn unicode_at_start(bytes: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => Some(encoding),
        (_, [1..=255, 0, _, 0, ..]) => Some(UTF_16LE),
        (_, [0, 1..=255, 0, _, ..]) => Some(UTF_16BE),
        _ => None,
    }
}

impl Default for TextDecoder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for TextDecoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("TextDecoder")
            .field("encoding", &self.decoder.encoding().name()))
        .finish_non_exhaustive()
    }
}
