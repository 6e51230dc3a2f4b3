//! Many diffs as one page that needs no script and no other file.

use std::fmt::{Result, Write};

use super::escape::Xml;
use super::{Picture, Theme, View, style, svg, text};
use crate::diff::GraphDiff;
use crate::verdict::Verdict;

const STYLE: &str = "body{margin:0 auto;padding:1rem 2rem;max-width:100rem;font:15px/1.5 system-ui,sans-serif}\
    h1{font-size:1.4rem}h2{font-size:1.15rem;margin-top:2.5rem;border-bottom:1px solid #8886}\
    h3{font-size:1rem}h3,pre,.note{font-family:ui-monospace,monospace}h1,h2,h3,li,p{overflow-wrap:anywhere}\
    .note{font-size:13px;margin:.3rem 0;white-space:pre-wrap}figure,pre{margin:0;overflow-x:auto}\
    pre{font-size:13px}summary{cursor:pointer}ins,del{text-decoration:none}\
    ins{background:#0a82}del{background:#e412}nav ul{max-height:40vh;overflow-y:auto}\
    .proved{color:light-dark(#007562,#4fd6b4)}.agrees{color:light-dark(#2560d0,#7fb0ff)}\
    .differs{color:light-dark(#b93d12,#ff9470)}.not-checked{color:light-dark(#646b7b,#9299aa)}";

/// The policy holds even if some text should get past the escaping.
const HEAD: &str = r#"<meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;

pub(crate) struct Section<'a> {
    pub heading: &'a str,
    pub notes: &'a [String],
    pub figures: Vec<Figure<'a>>,
}

pub(crate) struct Figure<'a> {
    pub title: &'a str,
    pub verdict: Option<&'a Verdict>,
    pub notes: Vec<String>,
    pub diff: &'a GraphDiff,
    /// Without one, the text stands in for it.
    pub picture: Option<Picture>,
}

pub(crate) fn html(title: &str, sections: &[Section], view: View, theme: Theme) -> String {
    svg::written(|out| {
        let scheme = match theme {
            Theme::Auto => "light dark",
            Theme::Light => "light",
            Theme::Dark => "dark",
        };
        let title = Xml(title);
        writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\"><head>{HEAD}<title>{title}</title>")?;
        write!(out, "<style>:root{{color-scheme:{scheme}}}{STYLE}</style>")?;
        style::standalone(out, theme)?;
        writeln!(out, "</head><body><h1>{title}</h1>")?;
        contents(out, sections)?;
        for (index, section) in sections.iter().enumerate() {
            write!(out, r#"<section id="s{index}">"#)?;
            if !section.heading.is_empty() {
                write!(out, "<h2>{}</h2>", Xml(section.heading))?;
            }
            section.notes.iter().try_for_each(|text| note(out, text))?;
            for (at, each) in section.figures.iter().enumerate() {
                write!(out, r#"<h3 id="s{index}-{at}">{}</h3>"#, Xml(each.title))?;
                figure(out, each, view, theme)?;
            }
            writeln!(out, "</section>")?;
        }
        writeln!(out, "</body></html>")
    })
}

fn contents(out: &mut String, sections: &[Section]) -> Result {
    if sections.iter().map(|section| section.figures.len().max(1)).sum::<usize>() < 2 {
        return Ok(());
    }
    out.write_str("<nav><ul>")?;
    for (index, Section { heading, figures, .. }) in sections.iter().enumerate() {
        if figures.is_empty() {
            write!(out, r##"<li><a href="#s{index}">{}</a></li>"##, Xml(heading))?;
        }
        for (at, figure) in figures.iter().enumerate() {
            let gap = if heading.is_empty() { "" } else { ": " };
            let (heading, title) = (Xml(heading), Xml(figure.title));
            write!(out, r##"<li>{heading}{gap}<a href="#s{index}-{at}">{title}</a>"##)?;
            if let Some(verdict) = figure.verdict {
                out.write_str(" ")?;
                badge(out, verdict, verdict.word())?;
            }
            out.write_str("</li>")?;
        }
    }
    writeln!(out, "</ul></nav>")
}

fn figure(out: &mut String, figure: &Figure, view: View, theme: Theme) -> Result {
    if let Some(verdict) = figure.verdict {
        out.write_str("<p>")?;
        badge(out, verdict, &verdict.summary())?;
        write!(out, "<br>{}</p>", Xml(&verdict.detail().unwrap_or_default()))?;
    }
    figure.notes.iter().try_for_each(|text| note(out, text))?;
    if let Some(picture) = &figure.picture {
        out.write_str("<figure>")?;
        svg::headed(out, picture, view, theme, false)?;
        out.write_str("</figure>")?;
    }
    let open = if figure.picture.is_some() { "" } else { " open" };
    write!(out, "<details{open}><summary>As text</summary><pre>")?;
    for line in text(figure.diff).lines() {
        match line.as_bytes().first() {
            Some(b'+') => writeln!(out, "<ins>{}</ins>", Xml(line))?,
            Some(b'-') => writeln!(out, "<del>{}</del>", Xml(line))?,
            _ => writeln!(out, "{}", Xml(line))?,
        }
    }
    writeln!(out, "</pre></details>")
}

fn badge(out: &mut String, verdict: &Verdict, text: &str) -> Result {
    let class = verdict.word().replace(' ', "-");
    write!(out, r#"<b class="{class}">{} {}</b>"#, verdict.sign(), Xml(text))
}

fn note(out: &mut String, text: &str) -> Result {
    text.lines().try_for_each(|line| write!(out, r#"<p class="note">{}</p>"#, Xml(line)))
}
