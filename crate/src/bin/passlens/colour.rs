//! Colours for a text report on a terminal.

use std::path::Path;

use anstream::{AutoStream, ColorChoice as Detected};
use clap::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};

use crate::arguments::{DiffFormat, Report};
use crate::input::is_standard;

impl Report {
    /// The text as it is, unless it is for a terminal or colour is asked for.
    pub fn coloured(&self, text: String, output: Option<&Path>) -> String {
        let is_wanted = match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                output.is_none_or(is_standard)
                    && AutoStream::choice(&std::io::stdout()) != Detected::Never
            }
        };
        if !is_wanted || self.format != DiffFormat::Text {
            return text;
        }
        text.lines().map(|line| format!("{0}{line}{0:#}\n", style(line))).collect()
    }
}

/// The first column of a report holds its signs.
fn style(line: &str) -> Style {
    match line.as_bytes() {
        _ if line.starts_with('✓') => AnsiColor::Green.on_default().bold(),
        _ if line.starts_with('≈') => AnsiColor::Blue.on_default().bold(),
        _ if line.starts_with('✗') => AnsiColor::Red.on_default().bold(),
        [b'?', b' ', ..] => Style::new().dimmed(),
        [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] => Style::new().bold(),
        [b'+', ..] => AnsiColor::Green.on_default(),
        [b'-', ..] => AnsiColor::Red.on_default(),
        [b'~' | b'<' | b'>', b' ', ..] => AnsiColor::Cyan.on_default(),
        [b'!', ..] => AnsiColor::Magenta.on_default(),
        _ => Style::new(),
    }
}
