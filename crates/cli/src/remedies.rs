//! The flag for each thing that the readers say would help.

use jostle_io::{ReadError, Remedy};

/// `message`, and then what to do about it.
pub fn with_flags(message: &str, remedies: impl IntoIterator<Item = Remedy>) -> String {
    let flags = remedies.into_iter().filter_map(flag);
    flags.fold(message.to_owned(), |text, flag| format!("{text}; {flag}"))
}

pub fn explained(error: ReadError) -> anyhow::Error {
    anyhow::Error::msg(with_flags(
        &error.to_string(),
        error.remedies().iter().copied(),
    ))
}

fn flag(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::Radius => "--radius gives them one",
        Remedy::Scale => "--scale converts lengths",
        Remedy::Columns => {
            "--columns says what columns hold, in order as in `frame,id,x,y` or by name as in `x=NAME,_=UNUSED`"
        }
        Remedy::AngleUnit => {
            "say which with --columns angle/deg=NAME, or angle/compass for bearings, or angle/rad"
        }
        Remedy::DateOrder => "say which with --columns frame/dmy=NAME or frame/mdy=NAME",
        Remedy::DecimalMark => "say which with --decimal point or --decimal comma",
        Remedy::ThreeDimensions => "--3d reads it",
        Remedy::SkipBadRows => "--skip-bad-rows passes over such rows",
        Remedy::Encoding => "--encoding settles it",
        Remedy::IdProperty => "--id-property takes ids from a property",
        Remedy::Layers => "choose with --layers or --skip-layers",
        Remedy::TileMaps => "--tile-maps makes one body of a layer's solid tiles",
        Remedy::SolidLayers => "--solid-layers makes all of a layer's tiles solid",
        Remedy::MemoryLimit => "--max-memory raises the limit",
        Remedy::Period => "--period sets them",
        _ => return None,
    })
}
