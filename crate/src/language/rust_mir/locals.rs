//! What stands before the first block: the types of the locals, their names, and the scopes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::comments::{self, Place};
use crate::diagnostic::Span;
use crate::language::dumped::is_number;
use crate::listing::Position;

pub(super) const RETURN_PLACE: &str = "_0";

#[derive(Default)]
pub(super) struct Locals<'t> {
    /// In text order.
    pub declared: Vec<Local<'t>>,
    indices: FxHashMap<&'t str, usize>,
    /// The variable of the source that each local is, if it is one.
    variables: FxHashMap<&'t str, &'t str>,
    /// Lines such as `debug x => _1;`.
    pub debug_lines: Vec<(&'t str, Span)>,
    /// The file that the body is written in.
    pub file: Option<&'t str>,
    /// For each scope, the call through which it was inlined.
    calls: FxHashMap<&'t str, Option<Rc<Position>>>,
    open_scopes: Vec<Option<Rc<Position>>>,
}

pub(super) struct Local<'t> {
    pub name: &'t str,
    pub ty: &'t str,
    pub span: Span,
}

pub(super) fn is_local(word: &str) -> bool {
    word.strip_prefix('_').is_some_and(is_number)
}

impl<'t> Locals<'t> {
    /// False if the line starts as a declaration, and is none.
    pub fn take(&mut self, line: &'t str, span: Span) -> bool {
        let (code, comment) = (comments::code(line), comments::comment(line));
        if let Some(rest) = code.strip_prefix("let ") {
            let declaration = rest.strip_prefix("mut ").unwrap_or(rest).strip_suffix(';');
            let parts = declaration.and_then(|declaration| declaration.split_once(": "));
            let Some((name, ty)) = parts.filter(|(name, _)| is_local(name)) else { return false };
            self.indices.insert(name, self.declared.len());
            let ty = ty.split(" as UserTypeProjection").next().unwrap_or(ty);
            self.declared.push(Local { name, ty, span });
            if name == RETURN_PLACE {
                self.file = comments::place(comment).map(|(file, ..)| file);
            }
        } else if let Some(rest) = code.strip_prefix("debug ") {
            if let Some((variable, local)) = rest.trim_end_matches(';').split_once(" => ") {
                self.variables.entry(local).or_insert(variable);
            }
            self.debug_lines.push((code, span));
        } else if code.ends_with('{') {
            let mut call = self.open_scopes.last().cloned().flatten();
            if let Some(place) = comments::place(comment).filter(|_| code.contains("(inlined ")) {
                call = Some(position(place, call));
            }
            self.calls.extend(comments::scope(code).map(|scope| (scope, call.clone())));
            self.open_scopes.push(call);
        } else if code == "}" {
            self.open_scopes.pop();
        }
        true
    }

    /// Its name and its type. `None` for a parameter, whose type is in the signature.
    pub fn declaration(&self, local: &str) -> Option<(&'t str, &'t str)> {
        let Local { name, ty, .. } = self.declared[*self.indices.get(local)?];
        Some((name, ty))
    }

    pub fn variable(&self, local: &str) -> Option<&'t str> {
        self.variables.get(local).copied()
    }

    /// That which the comment of a statement gives.
    pub fn position(&self, comment: &str) -> Option<Rc<Position>> {
        let call = self.calls.get(comments::scope(comment)?).cloned().flatten();
        Some(position(comments::place(comment)?, call))
    }
}

/// Of a chain that is too long, the innermost call is left out.
fn position((file, line, column): Place, mut call: Option<Rc<Position>>) -> Rc<Position> {
    if let Some(inner) = call.take_if(|call| call.chain().count() >= Position::DEEPEST) {
        call = inner.inlined_at.clone();
    }
    Rc::new(Position { file: file.into(), line, column, inlined_at: call })
}
