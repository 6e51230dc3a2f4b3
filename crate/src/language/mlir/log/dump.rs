//! Cuts a dump into functions. The printer's indentation tells where each operation ends.

use std::borrow::Cow;
use std::rc::Rc;

use super::super::dialects::{Head, LOOSE_CODE, Role};
use super::super::lexer::Lexer;
use super::definitions::Definitions;
use crate::language::log::{Dump, Functions, Piece, Standalone};
use crate::limits;

/// One operation, in whole lines.
struct Printed<'t> {
    text: &'t str,
    first: &'t str,
    /// Empty if it has only one.
    last: &'t str,
    indent: usize,
}

struct Splitter<'t> {
    definitions: Rc<Definitions<'t>>,
    functions: Functions<'t>,
    scopes: Vec<Option<String>>,
    /// The module without its functions.
    declarations: String,
}

/// A dump is one operation, with aliases around it. What comes after that is other output.
pub(super) fn split(text: &str) -> Option<Dump<'_>> {
    let (mut definitions, mut rest) = (Definitions::default(), text);
    take_aliases(&mut rest, &mut definitions);
    let operation = take_operation(&mut rest)?;
    // The printer ends only the outermost operation with a line break, before the two of a dump.
    let is_nested = rest.starts_with('\n') && !rest[1..].starts_with(['\n', '{']);
    take_aliases(&mut rest, &mut definitions);
    let resources = rest.starts_with("{-#").then(|| rest.split_inclusive("#-}").next()).flatten();

    let (functions, scopes, declarations) = Default::default();
    let mut splitter =
        Splitter { definitions: definitions.into(), functions, scopes, declarations };
    let head = operation.head();
    match head.role(operation.has_body(), false) {
        _ if !head.name.contains('.') && !matches!(head.name, "module" | "func") => return None,
        Role::Container => {
            let is_whole = !is_nested && matches!(head.name, "module" | "builtin.module");
            let scope = if is_whole {
                Some(String::new())
            } else {
                head.symbol.map(|it| format!("{it}::"))
            };
            splitter.container(&operation, scope.as_deref(), 0);
            if is_whole && !operation.is_cut_off() {
                let code =
                    std::mem::take(&mut splitter.declarations) + resources.unwrap_or_default();
                splitter.functions.module = Some(splitter.piece("module", code.into(), 0));
            }
        }
        Role::Function => splitter.function(&operation, &head, None),
        Role::Declaration | Role::Loose => {}
    }
    splitter.functions.is_cut_off = operation.is_cut_off();
    Some(Dump::Scoped(splitter.functions, splitter.scopes))
}

impl<'t> Splitter<'t> {
    fn container(&mut self, container: &Printed<'t>, scope: Option<&str>, depth: usize) {
        self.declarations.push_str(container.first);
        let end =
            container.text.len() - if container.is_cut_off() { 0 } else { container.last.len() };
        let (mut rest, mut loose, mut indent) =
            (&container.text[container.first.len()..end], String::new(), 0);
        while let Some(operation) = take_operation(&mut rest) {
            let head = operation.head();
            match head.role(operation.has_body(), !loose.is_empty()) {
                Role::Container if depth < limits::NESTING_DEPTH => {
                    let inner = head.symbol.unwrap_or(head.name.trim_start_matches("builtin."));
                    let inner = format!("{}{inner}::", scope.unwrap_or_default());
                    self.container(&operation, Some(&inner), depth + 1);
                }
                Role::Function => self.function(&operation, &head, scope),
                Role::Loose => {
                    indent = operation.indent;
                    loose.push_str(operation.text);
                }
                Role::Container | Role::Declaration => self.declarations.push_str(operation.text),
            }
        }
        if !loose.is_empty() && !container.is_cut_off() {
            self.add(self.piece(LOOSE_CODE, loose.into(), indent), scope);
        }
        self.declarations.push_str(container.last);
    }

    fn function(&mut self, function: &Printed<'t>, head: &Head<'t>, scope: Option<&str>) {
        if !function.is_cut_off() {
            let name = head.symbol.unwrap_or(head.name);
            self.add(self.piece(name, function.text.into(), function.indent), scope);
        }
    }

    fn add(&mut self, piece: Piece<'t>, scope: Option<&str>) {
        self.functions.pieces.push(piece);
        self.scopes.push(scope.map(String::from));
    }

    fn piece(&self, name: &'t str, text: Cow<'t, str>, indent: usize) -> Piece<'t> {
        let definitions = self.definitions.clone();
        let digest = definitions.digest(&text);
        let extract = move || {
            let lines = text.lines().map(|line| &line[indent_of(line).min(indent)..]);
            let code: String = lines.flat_map(|line| [line, "\n"]).collect();
            Standalone { definitions: Some(definitions.needed_by(&code)), code }
        };
        Piece { name: name.into(), digest, extract: Box::new(extract) }
    }
}

impl<'t> Printed<'t> {
    fn head(&self) -> Head<'t> {
        Head::of(self.first, self.last)
    }

    /// The generic form prints an empty region for a function that has no body.
    fn has_body(&self) -> bool {
        self.text.len() > self.first.len() + self.last.len() || self.is_cut_off()
    }

    fn is_cut_off(&self) -> bool {
        let opens = |line: &str| Lexer::of(line).last().is_some_and(|last| last.is("{"));
        match self.last {
            "" => self.first.trim_end().ends_with('{') || !self.first.ends_with('\n'),
            last => {
                indent_of(last) > self.indent || last.trim_start().starts_with('^') || opens(last)
            }
        }
    }
}

fn take_aliases<'t>(rest: &mut &'t str, definitions: &mut Definitions<'t>) {
    while let Some(line) = first_line(rest) {
        if !is_blank(line) && !definitions.take(line) {
            break;
        }
        *rest = &rest[line.len()..];
    }
}

/// An operation goes on with the lines that are indented further, close something, or are labels.
fn take_operation<'t>(rest: &mut &'t str) -> Option<Printed<'t>> {
    let is_label = |line: &&str| line.trim_start().starts_with('^');
    while let Some(line) = first_line(rest).filter(|line| is_blank(line) || is_label(line)) {
        *rest = &rest[line.len()..];
    }
    let first = first_line(rest)?;
    let (indent, mut last, mut end, mut next) = (indent_of(first), "", first.len(), first.len());
    while let Some(line) = first_line(&rest[next..]) {
        next += line.len();
        let code = &line[indent_of(line)..];
        if code.trim().is_empty() {
            continue;
        }
        let goes_on =
            code.starts_with(['}', ')', ']', '^']) || code.ends_with("{\n") && is_clause(code);
        if indent_of(line) < indent || indent_of(line) == indent && !goes_on {
            break;
        }
        (last, end) = (line, next);
    }
    let text;
    (text, *rest) = rest.split_at(end);
    Some(Printed { text, first, last, indent })
}

/// Whether a line that opens a region belongs to the operation before it.
fn is_clause(code: &str) -> bool {
    code.starts_with("case ") || code.starts_with("default ") || code.starts_with('{')
}

/// With its line break.
fn first_line(text: &str) -> Option<&str> {
    let length = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |end| end + 1);
    (length > 0).then(|| &text[..length])
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

fn is_blank(line: &str) -> bool {
    let code = line.trim_start();
    code.is_empty() || code.starts_with("//")
}
