//! Pipelines, written as for LLVM's `-passes=`: `mem2reg,cgscc(inline,function(sccp)),globaldce`.

use std::rc::Rc;

use super::registry::{nearest, suggestion};
use super::{PassInfo, PassKind, PassOptions, Registry};
use crate::analysis::Level;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;

/// A parsed pipeline: a tree of managers, whose leaves are rows.
#[derive(Clone, Default)]
pub struct Pipeline {
    nodes: Vec<PipelineNode>,
    rows: Vec<Row>,
}

/// A pass or a manager in the tree of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PipelineNode {
    /// The index of a row.
    Pass(usize),
    /// Runs all its children on one unit before the next. One that is not `written` was put around
    /// neighbouring passes of its level.
    Manager {
        /// The kind of unit that it visits.
        level: Level,
        /// Whether the text of the pipeline names it.
        written: bool,
        /// What it runs on each unit, in order.
        children: Vec<PipelineNode>,
    },
}

/// One mention of a pass.
#[derive(Clone)]
#[non_exhaustive]
pub struct Row {
    /// The pass.
    pub info: Rc<PassInfo>,
    /// The options of this mention.
    pub options: PassOptions,
    /// The name with its options, as written.
    pub text: String,
    /// In the pipeline's text; for a pass that a preset stands for, the preset's name.
    pub span: Span,
    /// `invalidate<analysis>`: drops the result instead of computing it.
    pub invalidates: bool,
    /// What must run first, in order, each with the name of the pass that requires it.
    pub required: Vec<(Rc<PassInfo>, &'static str)>,
}

impl Pipeline {
    /// An error's span points into `text`.
    pub fn parse(text: &str, registry: &Registry) -> Result<Pipeline, Diagnostic> {
        let mut rows = Vec::new();
        let mut parser = Parser { text, at: 0, registry, rows: &mut rows, preset: None, depth: 0 };
        let nodes = parser.whole(Level::Module)?;
        Ok(Pipeline { nodes, rows })
    }

    /// The children of the module manager.
    pub fn nodes(&self) -> &[PipelineNode] {
        &self.nodes
    }

    /// Every mention of a pass, in order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    registry: &'a Registry,
    rows: &'a mut Vec<Row>,
    /// Where the preset that is being expanded was named.
    preset: Option<Span>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn whole(&mut self, level: Level) -> Result<Vec<PipelineNode>, Diagnostic> {
        let nodes = self.list(level)?;
        if !self.rest().is_empty() {
            return Err(self.error_here("expected ',' between passes"));
        }
        Ok(nodes)
    }

    fn list(&mut self, level: Level) -> Result<Vec<PipelineNode>, Diagnostic> {
        if self.depth > limits::PIPELINE_DEPTH {
            return Err(self.error_here(&format!(
                "managers are nested deeper than the limit of {}",
                limits::PIPELINE_DEPTH
            )));
        }
        let mut nodes = Vec::new();
        while !self.rest().is_empty() && !self.rest().starts_with(')') {
            for node in self.item(level)? {
                append(&mut nodes, node);
            }
            if !self.eat(',') {
                break;
            }
        }
        Ok(nodes)
    }

    fn item(&mut self, level: Level) -> Result<Vec<PipelineNode>, Diagnostic> {
        let (name, span) = self.word();
        if name.is_empty() {
            return Err(self.error_here("expected the name of a pass"));
        }
        if self.eat('(') {
            return self.manager(name, span, level).map(|node| vec![node]);
        }
        if let Some(preset) = self.registry.preset(name) {
            if self.eat('<') {
                return Err(Diagnostic::error(
                    span,
                    format!("'{name}' is a preset, and takes no options"),
                ));
            }
            let (registry, depth) = (self.registry, self.depth + 1);
            return Parser {
                text: preset.pipeline,
                at: 0,
                registry,
                rows: self.rows,
                preset: Some(span),
                depth,
            }
            .whole(level);
        }
        let row = self.row(name, span)?;
        let pass_level = row.info.level;
        if pass_level < level {
            return Err(Diagnostic::error(
                span,
                format!(
                    "'{}' is a {} pass, and cannot run inside {}",
                    row.info.name,
                    <&str>::from(pass_level),
                    inside(level)
                ),
            ));
        }
        if self.rows.len() == limits::PIPELINE_ROWS {
            return Err(Diagnostic::error(
                span,
                format!(
                    "the pipeline is longer than the limit of {} passes",
                    limits::PIPELINE_ROWS
                ),
            ));
        }
        self.rows.push(row);
        let node = PipelineNode::Pass(self.rows.len() - 1);
        Ok(vec![if pass_level == level {
            node
        } else {
            PipelineNode::Manager { level: pass_level, written: false, children: vec![node] }
        }])
    }

    fn manager(
        &mut self,
        name: &str,
        span: Span,
        outer: Level,
    ) -> Result<PipelineNode, Diagnostic> {
        let level = match name {
            "module" => Level::Module,
            "cgscc" => Level::Scc,
            // Our loop passes visit the loops of a function themselves.
            "function" | "loop" | "loop-mssa" => Level::Function,
            _ => {
                return Err(Diagnostic::error(
                    span,
                    "expected 'module', 'cgscc' or 'function' before '('; options go in <>",
                ));
            }
        };
        if level < outer {
            return Err(Diagnostic::error(
                span,
                format!("{name}(...) cannot stand inside {}", inside(outer)),
            ));
        }
        self.depth += 1;
        let children = self.list(level)?;
        self.depth -= 1;
        if !self.eat(')') {
            return Err(self.error_here(&format!("expected ',' or the ')' of {name}(")));
        }
        Ok(PipelineNode::Manager { level, written: true, children })
    }

    fn row(&mut self, name: &str, span: Span) -> Result<Row, Diagnostic> {
        let start = self.at - name.len();
        let is_wrapper = matches!(name, "require" | "invalidate") && self.eat('<');
        let (pass, pass_span) = if is_wrapper { self.word() } else { (name, span) };
        let info = self
            .registry
            .pass(pass)
            .map_err(|error| Diagnostic::error(pass_span, error.to_string()))?
            .clone();
        if is_wrapper && (info.kind != PassKind::Analysis || !self.eat('>')) {
            return Err(Diagnostic::error(pass_span, format!("expected {name}<analysis>")));
        }
        let mut options = info.default_options();
        if !is_wrapper && self.eat('<') {
            while !self.eat('>') {
                options.0.push(self.option(&info)?);
                self.eat(';');
            }
        }
        let mut required = Vec::new();
        self.require(&info, &mut vec![info.name], &mut required)
            .map_err(|message| Diagnostic::error(span, message))?;
        let text = self.text[start..self.at].trim_end().to_owned();
        let span = self.preset.unwrap_or(Span::new(start, start + text.len()));
        Ok(Row { info, options, text, span, invalidates: name == "invalidate", required })
    }

    fn option(&mut self, info: &PassInfo) -> Result<(&'static str, u64), Diagnostic> {
        let (name, span) = self.word();
        if name.is_empty() {
            return Err(self.error_here("expected an option or '>'"));
        }
        let find = |name: &str| info.options.iter().find(|option| option.name == name);
        if let Some(flag) =
            name.strip_prefix("no-").and_then(find).filter(|option| option.default.is_none())
        {
            return Ok((flag.name, 0));
        }
        let Some(option) = find(name) else {
            let names = || info.options.iter().map(|option| option.name);
            let hint = match nearest(name, names()) {
                _ if info.options.is_empty() => "; it has none".to_owned(),
                None => format!("; it has {}", names().collect::<Vec<_>>().join(", ")),
                near => suggestion(&near),
            };
            return Err(Diagnostic::error(
                span,
                format!("'{}' has no option '{name}'{hint}", info.name),
            ));
        };
        match (option.default, self.eat('=')) {
            (None, false) => Ok((option.name, 1)),
            (None, true) => Err(Diagnostic::error(span, format!("'{name}' takes no value"))),
            (Some(default), assigned) => {
                let (digits, value_span) = self.word();
                let value = match digits.parse() {
                    Ok(value) if assigned => Some((option.name, value)),
                    _ => None,
                };
                value.ok_or_else(|| {
                    Diagnostic::error(
                        span.to(value_span),
                        format!("expected a number, as in {name}={default}"),
                    )
                })
            }
        }
    }

    /// Appends what `info` requires, deepest first. `path` holds the passes that led here.
    fn require(
        &self,
        info: &PassInfo,
        path: &mut Vec<&'static str>,
        required: &mut Vec<(Rc<PassInfo>, &'static str)>,
    ) -> Result<(), String> {
        for name in info.requires {
            if let Some(start) = path.iter().position(|ancestor| ancestor == name) {
                return Err(format!(
                    "passes require each other in a cycle: {} -> {name}",
                    path[start..].join(" -> ")
                ));
            }
            let needed = self
                .registry
                .pass(name)
                .map_err(|error| format!("'{}' requires an {error}", info.name))?;
            if needed.level < info.level
                && (needed.kind == PassKind::Transform || needed.level == Level::Scc)
            {
                return Err(format!(
                    "'{}' cannot require '{name}', which runs at a higher level",
                    info.name
                ));
            }
            // A transform may drop a result, so an analysis is asked for again after one.
            let mut since = required.iter().rev().take_while(|(earlier, _)| {
                needed.kind == PassKind::Transform || earlier.kind == PassKind::Analysis
            });
            if since.all(|(earlier, _)| earlier.name != *name) {
                path.push(name);
                self.require(needed, path, required)?;
                path.pop();
                required.push((needed.clone(), info.name));
            }
        }
        Ok(())
    }

    /// The text that is left, after any white space.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, sign: char) -> bool {
        let found = self.rest().starts_with(sign);
        self.at += usize::from(found);
        found
    }

    fn word(&mut self) -> (&'a str, Span) {
        let rest = self.rest();
        let word = &rest[..rest
            .find(|c: char| c.is_whitespace() || ",()<>;=".contains(c))
            .unwrap_or(rest.len())];
        self.at += word.len();
        (word, self.preset.unwrap_or(Span::new(self.at - word.len(), self.at)))
    }

    fn error_here(&mut self, message: &str) -> Diagnostic {
        let width = self.rest().chars().next().map_or(0, char::len_utf8);
        Diagnostic::error(self.preset.unwrap_or(Span::new(self.at, self.at + width)), message)
    }
}

/// Neighbouring passes of one level share a manager.
fn append(nodes: &mut Vec<PipelineNode>, node: PipelineNode) {
    match (nodes.last_mut(), node) {
        (
            Some(PipelineNode::Manager { level: open, written: false, children: shared }),
            PipelineNode::Manager { level, written: false, children },
        ) if *open == level => shared.extend(children),
        (_, node) => nodes.push(node),
    }
}

fn inside(level: Level) -> &'static str {
    if level == Level::Scc { "cgscc(...)" } else { "function(...)" }
}
