//! What is known about a selection, and what is drawn over a picture.

use std::rc::Rc;

use passlens::workbench;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Place, Span, anchor_text};
use crate::text::Text;

/// All that is known about one value or block.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub scene: u32,
    pub anchor: String,
    pub title: String,
    pub facts: Vec<String>,
    /// The line of the function's source file that it comes from.
    pub source_line: Option<u32>,
    /// None if neither version in the picture has it.
    pub place: Option<Place>,
    /// Where the input has it or, when two texts are compared, where each does.
    pub sources: Vec<Option<Source>>,
    pub events: Vec<Event>,
    /// The function to open, if it is one and has a body.
    pub function: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Source {
    pub span: Span,
    /// From 1.
    pub line: u32,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Event {
    pub row: usize,
    pub pass: String,
    pub what: String,
    pub why: Option<String>,
    /// What the picture of that row calls it.
    pub anchor: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum OverlayKind {
    Dominators,
    PostDominators,
    Frontier,
    Loops,
    Liveness,
}

/// An analysis in terms of a scene's block indices.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Overlay {
    /// How to read it.
    pub caption: String,
    pub links: Vec<(usize, usize)>,
    pub marks: Vec<Mark>,
    /// Edges to light up, by their index.
    pub edges: Vec<(usize, Tone)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Mark {
    pub block: usize,
    pub tone: Option<Tone>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    Soft,
    Medium,
    Strong,
    /// In another hue than the three above.
    Contrast,
}

impl Details {
    pub(crate) fn new(
        scene: u32,
        anchor: &str,
        details: workbench::Details,
        texts: &[Rc<Text>],
    ) -> Details {
        let sources = details.spans.iter().zip(texts).map(|(span, text)| {
            span.map(|span| Source { span: text.span(span), line: text.line_number(span.start) })
        });
        let events = details.events.into_iter().map(|(pass, event)| Event {
            row: event.step,
            pass,
            what: event.what,
            why: event.detail,
            anchor: anchor_text(event.anchor),
        });
        Details {
            scene,
            anchor: anchor.into(),
            title: details.title,
            facts: details.facts,
            source_line: details.source_line,
            place: details.place.map(Into::into),
            sources: sources.collect(),
            events: events.collect(),
            function: details.function,
        }
    }
}

impl From<OverlayKind> for workbench::OverlayKind {
    fn from(kind: OverlayKind) -> Self {
        match kind {
            OverlayKind::Dominators => Self::Dominators,
            OverlayKind::PostDominators => Self::PostDominators,
            OverlayKind::Frontier => Self::Frontier,
            OverlayKind::Loops => Self::Loops,
            OverlayKind::Liveness => Self::Liveness,
        }
    }
}

impl From<workbench::Overlay> for Overlay {
    fn from(workbench::Overlay { caption, links, marks, edges }: workbench::Overlay) -> Overlay {
        let marks = marks.into_iter().map(|workbench::Mark { block, tone, text }| Mark {
            block,
            tone: tone.map(Into::into),
            text,
        });
        let edges = edges.into_iter().map(|(edge, tone)| (edge, tone.into()));
        Overlay { caption, links, marks: marks.collect(), edges: edges.collect() }
    }
}

impl From<workbench::Tone> for Tone {
    fn from(tone: workbench::Tone) -> Tone {
        match tone {
            workbench::Tone::Soft => Tone::Soft,
            workbench::Tone::Medium => Tone::Medium,
            workbench::Tone::Strong => Tone::Strong,
            workbench::Tone::Contrast => Tone::Contrast,
        }
    }
}
