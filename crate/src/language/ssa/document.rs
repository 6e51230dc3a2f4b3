//! A module as a document.

use std::ops::Range;
use std::rc::Rc;

use super::{Peer, function_listing, notation};
use crate::ir::{Dialect, Function, Global, GlobalId, Module, Name, VariableKind};
use crate::language::{print, print_function};
use crate::listing::{Listing, ListingOptions, Naming, Position};
use crate::timeline::{DefinedFunction, Document};

pub(crate) struct ModuleDocument {
    module: Rc<Module>,
    functions: Vec<DefinedFunction>,
    ids: Vec<GlobalId>,
    /// The source positions that comments give, by the bytes of their lines.
    pub commented: Vec<(Range<usize>, Rc<Position>)>,
}

impl ModuleDocument {
    pub fn new(module: Module) -> ModuleDocument {
        let (mut functions, mut ids) = (Vec::new(), Vec::new());
        for (id, global) in module.globals() {
            let Some(function) = global.as_function().filter(|function| function.has_body()) else {
                continue;
            };
            let (header, last) = (function.header(), last_instruction_span(function));
            functions.push(DefinedFunction {
                name: module.context().bare_name(header.name).into_owned(),
                naming: naming(&module, global),
                span: header.span.to(last.unwrap_or(header.span)),
                block_count: function.block_count(),
                global: Some(id),
            });
            ids.push(id);
        }
        ModuleDocument { module: Rc::new(module), functions, ids, commented: Vec::new() }
    }
}

impl Document for ModuleDocument {
    fn functions(&self) -> &[DefinedFunction] {
        &self.functions
    }

    fn listing(&self, function: usize, options: ListingOptions) -> Listing {
        let mut listing =
            function_listing(&self.module, self.ids[function], options, Peer::OtherText)
                .expect("a defined function has a body");
        for line in listing.lines.iter_mut().filter(|line| line.position.is_none()) {
            let end = line.span.range().end;
            let found =
                self.commented.get(self.commented.partition_point(|(bytes, _)| bytes.end < end));
            line.position = found.filter(|(bytes, _)| bytes.start < end).map(|(_, at)| at.clone());
        }
        listing
    }

    fn declarations(&self, options: ListingOptions) -> Listing {
        notation(&self.module, options, Peer::OtherText).declarations()
    }

    fn text(&self, function: Option<usize>) -> String {
        match function.and_then(|index| self.module.function(self.ids[index])) {
            Some(function) => print_function(&self.module, function),
            None => print(&self.module),
        }
    }

    fn module(&self) -> Option<&Rc<Module>> {
        Some(&self.module)
    }
}

pub(super) fn naming(module: &Module, global: &Global) -> Naming {
    let header = global.header();
    match module.flavour().dialect {
        _ if matches!(header.name, Name::Number(_)) => Naming::Arbitrary,
        // `@.str.3` says no more than a number does.
        Dialect::Llvm if is_literal(global) => Naming::Arbitrary,
        Dialect::Llvm if !header.linkage.is_local() => Naming::Fixed,
        Dialect::Llvm | Dialect::Spirv => Naming::Given,
    }
}

/// Whether a global is a constant that no other module can name.
pub(in crate::language) fn is_literal(global: &Global) -> bool {
    let is_constant =
        matches!(global, Global::Variable(variable) if variable.kind == VariableKind::Constant);
    is_constant && global.header().linkage.is_local()
}

fn last_instruction_span(function: &Function) -> Option<crate::diagnostic::Span> {
    let span = function[function.last(function.last_block()?)?].span;
    (!span.is_empty()).then_some(span)
}
