//! Things that are mentioned, and at the end must have been defined.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Reader;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::ir::{GlobalId, Name, Symbol, Type};

/// The first mention of each.
type Firsts<T> = IndexMap<T, Span, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Mentions {
    pub types: Firsts<Name>,
    pub defined_types: Firsts<Type>,
    pub globals: Firsts<GlobalId>,
    pub comdats: Firsts<Symbol>,
    pub groups: Firsts<u32>,
    pub metadata: Firsts<u32>,
    pub block_addresses: IndexMap<GlobalId, Firsts<Name>, FxBuildHasher>,
}

impl Reader<'_> {
    /// A fragment lacks many things of a kind, so each kind gets one message.
    pub(super) fn report_missing(&mut self) {
        let (context, mentions) = (self.context, std::mem::take(&mut self.mentions));
        let spelled = |sigil: char, name: Name| format!("{sigil}{}", context.bare_name(name));

        let is_defined = |name: &Name| {
            mentions
                .defined_types
                .contains_key(&context.intern_type(crate::ir::TypeKind::Named(*name)))
        };
        let types = absent(&mentions.types, is_defined, |name| spelled('%', name));
        self.report_absent(types, Severity::Warning, "a missing type has no size");

        // LLVM declares intrinsics by itself.
        let is_known = |id: &GlobalId| {
            self.module.global(*id).is_some()
                || context.bare_name(context.first_name(*id)).starts_with("llvm.")
        };
        let globals =
            absent(&mentions.globals, is_known, |id| spelled('@', context.first_name(id)));
        self.report_absent(globals, Severity::Warning, "a missing global may hold or do anything");

        let defined: FxHashSet<Symbol> =
            self.module.preamble.comdats.iter().map(|(name, _)| *name).collect();
        let comdats = absent(
            &mentions.comdats,
            |name| defined.contains(name),
            |name| context.text(name).to_owned(),
        );
        self.report_absent(comdats, Severity::Warning, "the reference is kept");

        let has_content =
            |number: &u32| context.metadata_kind(self.numbered_metadata[number]).is_some();
        let nodes = absent(&mentions.metadata, has_content, |number| format!("!{number}"));
        self.report_absent(nodes, Severity::Warning, "missing metadata promises nothing");

        let groups = absent(
            &mentions.groups,
            |number| context.group(*number).is_some(),
            |number| format!("#{number}"),
        );
        self.report_absent(groups, Severity::Note, "missing attributes promise nothing");
    }

    fn report_absent(
        &mut self,
        absent: Option<(String, Span, usize)>,
        severity: Severity,
        assumption: &str,
    ) {
        let Some((name, span, others)) = absent else { return };
        let subject = match others {
            0 => format!("{name} is"),
            1 => format!("{name} and one more are"),
            _ => format!("{name} and {others} more are"),
        };
        self.report(Diagnostic {
            severity,
            span,
            message: format!("{subject} used but not defined; {assumption}"),
        });
    }

    /// Marks the blocks whose address is taken.
    pub(super) fn resolve_block_addresses(&mut self) {
        for (id, mut labels) in std::mem::take(&mut self.mentions.block_addresses) {
            if let Some(function) = self.function_mut(id) {
                for block in function.blocks().collect::<Vec<_>>() {
                    let name = function[block].name;
                    if labels.swap_remove(&name).is_some() {
                        function.block_mut(block).address = Some(name);
                    }
                }
            }
            for (name, span) in labels {
                let message = format!(
                    "expected a block of that function, found %{}",
                    self.context.bare_name(name)
                );
                self.report(Diagnostic::error(span, message));
            }
        }
    }
}

/// The first in the text that is not defined, and how many others there are.
fn absent<T: Copy>(
    mentions: &Firsts<T>,
    is_defined: impl Fn(&T) -> bool,
    spell: impl Fn(T) -> String,
) -> Option<(String, Span, usize)> {
    let missing: Vec<_> = mentions.iter().filter(|(key, _)| !is_defined(key)).collect();
    let (key, span) = missing.iter().min_by_key(|(_, span)| span)?;
    Some((spell(**key), **span, missing.len() - 1))
}
