//! Encodings, and text that is longer than one piece.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use jostle_io::{Document, ErrorKind, ReadOptions, Remedy, TextDecoder};

use crate::{assert_quiet, assert_warns, parse, parse_with, table};

fn encoded(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn has_name(document: &Document, name: &str) -> bool {
    (0..document.id_count() as u64).any(|tag| document.name(tag).to_string() == name)
}

#[test]
fn western_text_is_read_as_it_was_written_and_says_so() {
    let names = "José Müller Zoë Ærø Muñoz é Goiânia Þór Hélène 5€ £5 m² O’Neil 20°C Œuvre Škoda";
    for name in names.split(' ') {
        let text = format!("id,x,y\n{name},0,0\n");
        let document = table(encoded(WINDOWS_1252, &text));
        assert!(has_name(&document, name), "{name}");
        assert_warns(&document, "windows-1252", Some(Remedy::Encoding));
        for bytes in [
            utf16(&text, u16::to_le_bytes),
            utf16(&text, u16::to_be_bytes),
            text.into_bytes(),
        ] {
            let document = table(bytes);
            assert!(has_name(&document, name), "{name}");
            assert_quiet(&document);
        }
    }
    assert_warns(
        &table(encoded(WINDOWS_1252, "x [µm],y [µm]\n0,0\n")),
        "in µm",
        Some(Remedy::Scale),
    );
}

#[test]
fn other_encodings_are_detected_or_named() {
    for (encoding, names) in [
        (WINDOWS_1251, ["Ольга", "Мария"]),
        (SHIFT_JIS, ["田中さん", "たかはし"]),
        (GBK, ["北京市", "上海"]),
    ] {
        let document = table(encoded(
            encoding,
            &format!("id,x,y\n{},0,0\n{},1,1\n", names[0], names[1]),
        ));
        assert!(has_name(&document, names[0]));
        assert_warns(&document, encoding.name(), Some(Remedy::Encoding));
    }
    let polish = encoded(WINDOWS_1250, "id,x,y,r\nŁódź,0,0,1\n");
    let read = |label| parse_with("t.csv", &polish, ReadOptions::new().with_encoding(label));
    assert!(has_name(&read("cp1250").unwrap(), "Łódź"));
    assert_quiet(&read("cp1250").unwrap());
    assert_warns(&read("utf-8").unwrap(), "not valid", Some(Remedy::Encoding));
    assert_eq!(
        read("klingon").unwrap_err().kind(),
        ErrorKind::InvalidOption
    );
}

#[test]
fn a_decoder_takes_any_pieces_and_goes_on_after_the_last() {
    let mut decoder = TextDecoder::new();
    let mut text = String::new();
    for piece in utf16("\u{feff}a😀\nb", u16::to_le_bytes).chunks(3) {
        decoder.decode(piece, false, &mut text);
    }
    decoder.decode(b"", true, &mut text);
    decoder.decode(b"c\0", true, &mut text);
    assert_eq!((text.as_str(), decoder.warning()), ("a😀\nbc", None));
}

/// The rows differ in length, so that the cuts between pieces fall in every part of one.
#[test]
fn a_long_table_reads_alike_wherever_it_is_cut() {
    const ROWS: usize = 30_000;
    for (shift, (note, ending)) in [
        ("é", "\n"),
        ("é", "\r\n"),
        ("é", "\r"),
        ("\"é,\n\"\"\n\"", "\r\n"),
        ("\"\n😀\"", "\n"),
    ]
    .into_iter()
    .enumerate()
    {
        let row = |id: usize| {
            format!(
                "{id},{note}{},{id}.5,{}{ending}",
                "-".repeat((id + shift) % 23),
                id % 7
            )
        };
        let text = format!(
            "id,note,x,y{ending}{}",
            (0..ROWS).map(row).collect::<String>()
        );
        let broken = format!("{text}0,,oops,0");
        let last_line = 2 + ROWS * (1 + note.matches('\n').count());
        for encode in [
            |text: &str| text.as_bytes().to_vec(),
            |text: &str| utf16(text, u16::to_le_bytes),
        ] {
            let document = table(encode(&text));
            let positions: Vec<_> = document
                .particles(0)
                .unwrap()
                .map(|it| it.position())
                .collect();
            assert!(positions.into_iter().eq((0..ROWS).map(|id| [
                id as f64 + 0.5,
                (id % 7) as f64,
                0.0
            ])));
            assert_quiet(&document);
            assert_eq!(
                parse("t.csv", encode(&broken)).unwrap_err().line(),
                Some(last_line)
            );
        }
    }
}

#[test]
fn the_encoding_may_show_only_far_down() {
    let rows: String = (0..60_000).map(|id| format!("{id},0,0\n")).collect();
    let text = format!("id,x,y\n{rows}René,0,0\n");
    assert!(has_name(&table(encoded(WINDOWS_1252, &text)), "René"));
    assert!(has_name(&table(text), "René"));
}
