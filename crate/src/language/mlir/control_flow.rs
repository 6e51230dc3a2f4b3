//! Lists a function as blocks.
//!
//! A structured operation is cut into the blocks that `convert-scf-to-cf` makes of it, so that those
//! pair when it is lowered. The regions of any other are only tied to it.

use super::dialects::{self, Structure};
use super::lexer::{Kind, Token};
use super::lister::Lister;
use super::parser::{Block, Operation, Region};
use crate::listing::{EdgeKind, Exit, Line, LineKind, Meaning, TokenKind};
use crate::reader::Label;

/// Where control goes from a block that names no successor.
#[derive(Clone, Copy)]
enum Onward {
    OutOfFunction,
    Unknown,
    To(Label),
    /// To the first if a condition holds, and else to the second.
    Either(Label, Label),
}

/// How a region is entered.
#[derive(Clone, Copy)]
enum Entry<'a> {
    Plain,
    /// Its arguments are the parameters.
    Function,
    /// With the values that its arguments after the first stand for, where those are known.
    Loop(&'a [usize]),
}

impl<'t> Lister<'t> {
    /// The first region is the body. Few operations have more.
    pub fn list_blocks(&mut self, regions: &[Region]) {
        let mut regions = regions.iter().filter(|region| !region.blocks.is_empty());
        let Some(body) = regions.next() else { return };
        let entry = self.builder.new_label("entry");
        self.region(body, entry, Entry::Function, Onward::OutOfFunction);
        for region in regions {
            let entry = self.builder.new_label("region");
            self.aside(0, region, entry);
        }
    }

    fn region(&mut self, region: &Region, first: Label, entry: Entry, onward: Onward) {
        let (mark, outer_labels) = (self.scopes.enter(), std::mem::take(&mut self.labels));
        self.declare(region, if let Entry::Loop(carried) = entry { carried } else { &[] });
        // The printer leaves out a terminator that says nothing.
        let implied = [Block::default()];
        let blocks = if region.blocks.is_empty() { &implied[..] } else { &region.blocks };
        for (index, block) in blocks.iter().enumerate() {
            let name = self.label_tokens(block).next().map(|token| token.bare());
            if index == 0 {
                self.labels.extend(name.map(|name| (name, first)));
            }
            let label = name.map_or(first, |name| self.label(name));
            let is_given =
                |name: &&str| index > 0 && name.trim_start_matches("bb").parse::<u32>().is_err();
            self.builder.start_block(label, block.label).given_name =
                name.filter(is_given).map(String::from);
            for mut argument in self.arguments(block) {
                match if index == 0 { entry } else { Entry::Plain } {
                    Entry::Function => self.builder.listing.signature.append(&argument.text),
                    Entry::Plain => self.add(argument),
                    Entry::Loop(_) => {
                        pair_by_uses(&mut argument);
                        self.add(argument);
                    }
                }
            }
            self.operations(&block.operations, onward);
        }
        self.scopes.leave(mark);
        self.labels = outer_labels;
    }

    fn operations(&mut self, operations: &[Operation], onward: Onward) {
        let (mut current, mut has_successors) = (self.current(), false);
        for (index, operation) in operations.iter().enumerate() {
            let (name, is_last) = (operation.name(self.text), index + 1 == operations.len());
            let mark = self.scopes.enter();
            match Structure::of(name).filter(|_| !operation.regions.is_empty()) {
                Some(structure) => {
                    self.structured(operation, structure);
                    (current, has_successors) = (self.current(), false);
                }
                None => {
                    has_successors = self.plain(operation, is_last);
                    if operation.has_body() && !is_last {
                        let next = self.named_after(name, "end");
                        self.builder.edge_from(current, next, EdgeKind::Flow, "");
                        self.builder.start_block(next, Default::default());
                        current = self.current();
                    }
                }
            }
            self.scopes.leave(mark);
        }
        let last = operations.last().map_or("", |last| last.name(self.text));
        match onward {
            _ if has_successors || dialects::is_unreachable(last) => {}
            Onward::OutOfFunction if dialects::is_return(last) => {
                self.builder.listing.blocks[current].exit = Some(Exit::Return);
            }
            Onward::OutOfFunction | Onward::Unknown => {}
            Onward::To(next) => self.builder.edge_from(current, next, EdgeKind::Flow, ""),
            Onward::Either(taken, other) => {
                self.builder.edge_from(current, taken, EdgeKind::Flow, "T");
                self.builder.edge_from(current, other, EdgeKind::Flow, "F");
            }
        }
    }

    /// True if the operation has successors.
    fn plain(&mut self, operation: &Operation, is_last: bool) -> bool {
        let (name, from) = (operation.name(self.text), self.current());
        let entry =
            |region: &Region| (!region.blocks.is_empty()).then(|| self.named_after(name, "region"));
        let entries: Vec<Option<Label>> = operation.regions.iter().map(entry).collect();
        let mut line = self.line(operation, &entries);
        let has_successors = line.text.first(TokenKind::Label).is_some();
        if has_successors {
            for (successor, caption) in successors(name, &operation.tokens(self.text)) {
                let label = self.label(successor);
                self.builder.edge(label, caption);
            }
            line.kind =
                if dialects::is_branch(name) { LineKind::Jump } else { LineKind::Terminator };
        } else if is_last && (dialects::is_return(name) || dialects::is_unreachable(name)) {
            line.kind = LineKind::Terminator;
        }
        self.add(line);
        for (region, entry) in operation.regions.iter().zip(entries) {
            if let Some(entry) = entry {
                self.aside(from, region, entry);
            }
        }
        has_successors
    }

    fn aside(&mut self, owner: usize, region: &Region, entry: Label) {
        self.builder.edge_from(owner, entry, EdgeKind::Region, "");
        self.builder.open_region(false);
        self.region(region, entry, Entry::Plain, Onward::Unknown);
        self.builder.close_region();
    }

    /// Ends in the block that comes after the operation.
    fn structured(&mut self, operation: &Operation, structure: Structure) {
        let (name, regions) = (operation.name(self.text), &operation.regions);
        let end = self.named_after(name, "end");
        let is_counted = matches!(structure, Structure::For | Structure::Parallel);
        let mut entry = |index: usize| match (structure, index) {
            (Structure::If, 0) => Some(self.builder.new_label("then")),
            (Structure::If, _) if regions[index].blocks.is_empty() => None,
            (Structure::If, _) => Some(self.builder.new_label("else")),
            (Structure::While, 0) => Some(self.builder.new_label(name)),
            (Structure::While, _) => Some(self.builder.new_label("do")),
            (Structure::Switch, _) => Some(self.builder.new_label("case")),
            _ => Some(self.named_after(name, "body")),
        };
        let entries: Vec<Option<Label>> = (0..regions.len()).map(&mut entry).collect();
        let [first, second] = [0, 1].map(|at| entries.get(at).copied().flatten().unwrap_or(end));
        let mut after_body = end;
        if is_counted {
            after_body = self.builder.new_label(name);
            self.builder.edge(after_body, "");
            self.builder.open_region(true);
            self.builder.start_block(after_body, Default::default());
        }
        let mut line = Line { kind: LineKind::Terminator, ..self.line(operation, &entries) };
        let carried: Vec<usize> =
            line.text.defined().filter(|_| structure == Structure::For).collect();
        pair_by_uses(&mut line);
        self.add(line);
        match structure {
            Structure::For | Structure::Parallel | Structure::If => {
                self.builder.edge(first, "T");
                self.builder.edge(second, "F");
            }
            Structure::Switch => {
                let captions = cases(&operation.tokens(self.text), Kind::Region, "cases");
                for (entry, caption) in entries.iter().flatten().zip(captions) {
                    self.builder.edge(*entry, caption);
                }
            }
            Structure::While | Structure::Once => self.builder.edge(first, ""),
        }
        if !is_counted {
            self.builder.open_region(structure == Structure::While);
        }
        for (index, (region, label)) in regions.iter().zip(entries).enumerate() {
            let Some(label) = label else { continue };
            let (entry, onward) = match (structure, index) {
                (Structure::While, 0) => (Entry::Loop(&[]), Onward::Either(second, end)),
                (Structure::While, _) => (Entry::Plain, Onward::To(first)),
                _ => (Entry::Loop(&carried), Onward::To(after_body)),
            };
            self.region(region, label, entry, onward);
        }
        self.builder.close_region();
        self.builder.start_block(end, Default::default());
    }

    /// `for.body` for a part of `scf.for`.
    fn named_after(&mut self, operation: &str, part: &str) -> Label {
        self.builder.new_label(&format!("{}.{part}", dialects::mnemonic(operation)))
    }

    fn current(&self) -> usize {
        self.builder.listing.blocks.len() - 1
    }
}

/// The values of a structured operation are set on each way through it, and become block arguments
/// when it is lowered. With a second definition, each pairs with what takes its place at its uses.
fn pair_by_uses(line: &mut Line) {
    for value in line.text.defined().collect::<Vec<_>>() {
        line.text.push(TokenKind::Comment, Meaning::Defines(value), "");
    }
}

/// The name of each, with the caption of its edge.
fn successors<'t>(name: &str, tokens: &[Token<'t>]) -> Vec<(&'t str, String)> {
    let captions = match dialects::mnemonic(name) {
        "cond_br" | "BranchConditional" => vec!["T".into(), "F".into()],
        "invoke" => vec![String::new(), "unwind".into()],
        "switch" | "Switch" => cases(tokens, Kind::Block, "case_values"),
        _ => Vec::new(),
    };
    let names = tokens.iter().filter(|token| token.kind == Kind::Block).map(Token::bare);
    names.zip(captions.into_iter().chain(std::iter::repeat(String::new()))).collect()
}

/// A caption for each target of a switch, which is a token of this kind. The custom form has it
/// before the target. The generic form has the default first, and the values in an attribute.
fn cases(tokens: &[Token], target: Kind, attribute: &str) -> Vec<String> {
    let is_case = |token: &Token| {
        token.kind == Kind::Number || matches!(token.text, "default" | "true" | "false")
    };
    let caption = |at: usize| match tokens[at - 1].is("-") {
        true => format!("-{}", tokens[at].text),
        false => tokens[at].text.to_owned(),
    };
    let targets = (2..tokens.len()).filter(|at| tokens[*at].kind == target);
    if tokens[0].kind != Kind::String {
        let before = targets.map(|at| at - 1 - usize::from(tokens[at - 1].is(":")));
        return before
            .map(|at| if is_case(&tokens[at]) { caption(at) } else { String::new() })
            .collect();
    }
    let listed = (1..tokens.len()).skip_while(|at| !tokens[*at].is(attribute));
    let values = listed.take_while(|at| !tokens[*at].is(">")).filter(|at| is_case(&tokens[*at]));
    let mut captions = ["default".into()].into_iter().chain(values.map(caption));
    targets.map(|_| captions.next().unwrap_or_default()).collect()
}
