//! Refuses an option that fits none of the files, since it would be ignored in silence.

use crate::error::{Problem, listed, quoted};
use crate::sheet::Sheet;
use crate::{ErrorKind, Format, ReadOptions};

pub(crate) fn check(sheets: &[(Format, Sheet)], options: &ReadOptions) -> Result<(), Problem> {
    let has = |wanted: Format| sheets.iter().any(|&(format, _)| format == wanted);
    let refused = |cause: &str| Err(ErrorKind::InvalidOption.because(cause));
    if options.columns.is_some() && !has(Format::Table) {
        return refused("columns are named, but only tables have them");
    }
    if options.id_property.is_some() && !has(Format::GeoJson) {
        return refused("a property is chosen for the ids, but only GeoJSON has those");
    }
    let layers = || {
        (options.layers.iter().flatten())
            .chain(&options.skipped_layers)
            .chain(&options.solid_layers)
    };
    if (options.has_tile_maps || layers().next().is_some()) && !has(Format::Tiled) {
        return refused("layers or tile maps are asked for, but only Tiled maps have those");
    }
    let renamed = options.renamed_columns().map(|(_, name)| name);
    check_choices(sheets, Format::Table, "column", renamed)?;
    check_choices(sheets, Format::Tiled, "layer", layers().map(String::as_str))?;
    check_choices(
        sheets,
        Format::GeoJson,
        "property",
        options.id_property.as_deref(),
    )
}

fn check_choices<'a>(
    sheets: &[(Format, Sheet)],
    format: Format,
    what: &str,
    chosen: impl IntoIterator<Item = &'a str>,
) -> Result<(), Problem> {
    let of_format = sheets.iter().filter(|(other, _)| *other == format);
    let choices = of_format.flat_map(|(_, sheet)| &sheet.choices);
    for name in chosen {
        if !choices.clone().any(|choice| choice == name) {
            let cause = format!(
                "there is no {what} {}; there are {}",
                quoted(name),
                listed(choices)
            );
            return Err(ErrorKind::InvalidOption.because(cause));
        }
    }
    Ok(())
}
