//! What `!dbg` says.

use std::rc::Rc;

use super::super::string::unescape;
use super::Lister;
use crate::ir::{Context, Function, Metadata};
use crate::listing::Position;

impl Lister<'_> {
    pub(super) fn resolve(&mut self, location: Metadata) -> Option<Rc<Position>> {
        let context = self.module.context();
        let files = &mut self.files;
        let position = self.positions.entry(location).or_insert_with(|| {
            let places = calls(context, location).map(|location| {
                let number = |key| context.field_text(location, key)?.parse().ok();
                let file = file_of(context, location)?;
                let name = files.entry(file).or_insert_with(|| file_name(context, file).into());
                Some((name.clone(), number("line")?, number("column").unwrap_or(0)))
            });
            Position::linked(places.flatten().collect())
        });
        position.clone()
    }

    /// What `-gembed-source` keeps of a file that a function has code from.
    pub(super) fn embedded(&self, function: &Function, path: &str) -> Option<String> {
        let context = self.module.context();
        let locations = function.instructions().filter_map(|id| function[id].location);
        let mut files =
            locations.filter_map(|inner| file_of(context, calls(context, inner).last()?));
        let file = files.find(|file| file_name(context, *file) == path)?;
        string(context, file, "source").filter(|source| !source.is_empty())
    }
}

/// A location, and those of the calls that it was inlined through.
fn calls(context: &Context, location: Metadata) -> impl Iterator<Item = Metadata> {
    let call = |inner: &Metadata| context.field_reference(*inner, "inlinedAt");
    std::iter::successors(Some(location), call).take(Position::DEEPEST)
}

fn file_of(context: &Context, location: Metadata) -> Option<Metadata> {
    let outer = |inner: &Metadata| context.field_reference(*inner, "scope");
    let mut scopes = std::iter::successors(Some(location), outer).take(Position::DEEPEST);
    scopes.find_map(|scope| context.field_reference(scope, "file"))
}

fn file_name(context: &Context, file: Metadata) -> String {
    string(context, file, "filename").unwrap_or_default()
}

fn string(context: &Context, node: Metadata, key: &str) -> Option<String> {
    let inside = context.field_text(node, key)?.strip_prefix('"')?.strip_suffix('"')?;
    Some(String::from_utf8_lossy(&unescape(inside)).into_owned())
}
