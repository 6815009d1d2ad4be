use std::fmt;
use std::io::{self, Write};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl fmt::Display) {
    tell(format_args!("warning: {message}"));
}
