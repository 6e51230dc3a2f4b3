//! The style sheets of a picture in a page, and of one in a file.
//!
//! `style.css` serves both. It keeps to the selectors that every renderer of SVG knows: classes,
//! attributes, descendants and children. `browser.css` has what would spoil the text in a converter
//! that tries only the first font, and `interactive.css` the rules that only a page needs.

use std::fmt::{Result, Write};

use super::Theme;

const RULES: &str = concat!(
    include_str!("style.css"),
    "@supports (display: grid) {\n",
    include_str!("browser.css"),
    "}\n"
);

struct Colour {
    /// How `style.css` refers to it.
    variable: &'static str,
    light: &'static str,
    dark: &'static str,
}

/// A macro, so that the page's style sheet can be a constant.
macro_rules! palette {
    ($($name:ident: $light:literal $dark:literal,)*) => {
        const PALETTE: &[Colour] = &[$(Colour {
            variable: concat!("var(--graph-", stringify!($name), ")"),
            light: $light,
            dark: $dark,
        }),*];

        /// The rules that [`Picture::shell`](super::Picture::shell) relies on. All are scoped under
        /// the class `passlens-graph`.
        pub const STYLE_SHEET: &str = concat!(
            ".passlens-graph {\n  color-scheme: light dark;\n",
            $("  --graph-", stringify!($name), ": light-dark(", $light, ", ", $dark, ");\n",)*
            "}\n",
            include_str!("style.css"),
            include_str!("browser.css"),
            include_str!("interactive.css"),
        );
    };
}

palette! {
    canvas: "#f6f7f9" "#0f1116",
    card: "#ffffff" "#181b22",
    heading: "#f0f2f5" "#20242d",
    border: "#cdd2db" "#363c4a",
    edge: "#848c9b" "#737d90",
    ink: "#1e232d" "#dfe3eb",
    muted: "#656e7e" "#8f99ab",
    type: "#4f6b8f" "#8ba7cc",
    global: "#7a45b8" "#c5a5f2",
    literal: "#8f5c00" "#dfb877",
    added: "#007562" "#4fd6b4",
    removed: "#b93d12" "#ff9470",
    changed: "#2560d0" "#7fb0ff",
    structure: "#8468c4" "#a48fe0",
    fault: "#c0125c" "#ff7eb3",
}

/// Writes the `<style>` of a file with its colours spelled out, since most converters know no CSS
/// variables. Those that know no media queries show [`Theme::Auto`] as light.
pub(super) fn standalone(out: &mut String, theme: Theme) -> Result {
    let light = || resolved(|colour| colour.light);
    let dark = || resolved(|colour| colour.dark);
    // Files of different themes may be inlined in one page, where they share their rules.
    let scoped = |rules: String, name: &str| {
        rules.replace(".passlens-graph", &format!(r#".passlens-graph[data-theme="{name}"]"#))
    };
    match theme {
        Theme::Light => write!(out, "<style>{}</style>", scoped(light(), "light")),
        Theme::Dark => write!(out, "<style>{}</style>", scoped(dark(), "dark")),
        Theme::Auto => {
            // An element of its own, so that a parser that trips over the query keeps the rest.
            write!(out, "<style>{}</style>", light())?;
            write!(out, "<style>@media (prefers-color-scheme: dark) {{\n{}}}</style>", dark())
        }
    }
}

fn resolved(shade: impl Fn(&Colour) -> &'static str) -> String {
    PALETTE.iter().fold(RULES.into(), |rules, colour| rules.replace(colour.variable, shade(colour)))
}
