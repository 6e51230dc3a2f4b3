//! Two texts that know nothing of each other, as a timeline of one step.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use crate::diff::{self, Comparison, Correspondence};
use crate::ir::{Global, GlobalId, Module, Name};
use crate::language::ssa::{self, ModuleDocument};
use crate::listing::Side::{self, After, Before};
use crate::listing::{Listing, ListingOptions, Pairing};
use crate::timeline::{Change, Document, Function, FunctionId, Step, Subject, Timeline};
use crate::wording::plural;

/// Two versions of a program, paired by names where those tell, and else by content.
pub struct Texts {
    documents: [Rc<dyn Document>; 2],
    correspondence: Correspondence,
    /// For each function, its index in either document: in the order before, then the new ones.
    functions: Vec<[Option<usize>; 2]>,
    aligned: OnceCell<Option<Rc<Module>>>,
}

impl Texts {
    /// Of two modules that were read apart.
    pub fn of_modules(before: Module, after: Module) -> Texts {
        Texts::new([before, after].map(|module| Rc::new(ModuleDocument::new(module)) as _))
    }

    /// Before and after, in any language.
    pub fn new(documents: [Rc<dyn Document>; 2]) -> Texts {
        let mut correspondence = diff::correspond(documents.each_ref().map(|document| &**document));
        // Two lone functions are meant to be compared, whatever they are called.
        if let [[old], [new]] = documents.each_ref().map(|document| document.functions())
            && correspondence.functions.join([0, 0])
        {
            correspondence.names.insert(new.name.clone(), old.name.clone());
        }
        let links = &correspondence.functions;
        let kept = 0..documents[Before].functions().len();
        let kept = kept.map(|old| [Some(old), links.partner(Before, old)]);
        let added = links.unpaired(After).into_iter().map(|new| [None, Some(new)]);
        let functions = kept.chain(added).collect();
        Texts { documents, correspondence, functions, aligned: OnceCell::new() }
    }

    /// Of only the function of an index in either document.
    pub(crate) fn of_functions(documents: [Rc<dyn Document>; 2], indices: [usize; 2]) -> Texts {
        let mut correspondence = diff::correspond(documents.each_ref().map(|document| &**document));
        let [old, new] = Side::BOTH.map(|side| &documents[side].functions()[indices[side]].name);
        if old != new {
            // The module after may have a function of the old name too, which must make way.
            correspondence.names.retain(|_, shared| shared != old);
            correspondence.names.insert(old.clone(), format!("{old}′"));
            correspondence.names.insert(new.clone(), old.clone());
        }
        let functions = vec![indices.map(Some)];
        Texts { documents, correspondence, functions, aligned: OnceCell::new() }
    }

    /// The function that one side's document has at an index.
    pub(crate) fn function_at(&self, side: Side, index: usize) -> Option<FunctionId> {
        self.functions.iter().position(|indices| indices[side] == Some(index)).map(FunctionId)
    }

    fn index(&self, function: FunctionId, position: usize) -> Option<usize> {
        self.functions.get(function.0)?[side(position)]
    }

    /// The module after, with its globals called as their partners are, so that the two run alike.
    fn aligned_module(&self) -> Option<Rc<Module>> {
        let original = self.documents[After].module()?;
        let (mut module, context) = (Module::clone(original), original.context());
        for global in module.globals.values_mut() {
            let name = context.bare_name(global.header().name);
            let Some(name) = self.correspondence.names.get(&*name) else { continue };
            let name =
                name.parse().map_or_else(|_| context.name(name.trim_matches('"')), Name::Number);
            match global {
                Global::Variable(variable) => Rc::make_mut(variable).header.name = name,
                Global::Function(function) => Rc::make_mut(function).header.name = name,
            }
        }
        Some(Rc::new(module))
    }
}

impl Timeline for Texts {
    fn step_count(&self) -> usize {
        1
    }

    fn step(&self, _: usize) -> Step<'_> {
        Step::default()
    }

    /// A function goes by its name after, if it is still there.
    fn functions(&self) -> Vec<Function> {
        let function = |(index, indices): (usize, &[Option<usize>; 2])| {
            let [old, new] =
                Side::BOTH.map(|side| Some(&self.documents[side].functions()[indices[side]?].name));
            Function {
                id: FunctionId(index),
                name: new.or(old).cloned().unwrap_or_default(),
                former_name: old.filter(|old| new.is_some_and(|new| new != *old)).cloned(),
                module: None,
            }
        };
        self.functions.iter().enumerate().map(function).collect()
    }

    fn has(&self, subject: Subject, position: usize) -> bool {
        match subject {
            Subject::Function(function) => self.index(function, position).is_some(),
            Subject::Module => true,
            Subject::CallGraph => self.documents.iter().all(|document| document.module().is_some()),
        }
    }

    fn listing(
        &self,
        subject: Subject,
        position: usize,
        options: ListingOptions,
    ) -> Option<Rc<Listing>> {
        let document = &self.documents[side(position)];
        Some(Rc::new(match subject {
            Subject::Function(function) => {
                document.listing(self.index(function, position)?, options)
            }
            Subject::Module => document.declarations(options),
            Subject::CallGraph if self.has(subject, position) => {
                ssa::call_graph(document.module()?)
            }
            Subject::CallGraph => return None,
        }))
    }

    fn text(&self, subject: Subject, position: usize) -> Option<String> {
        let function = match subject {
            Subject::Function(function) => Some(self.index(function, position)?),
            Subject::Module | Subject::CallGraph => None,
        };
        Some(self.documents[side(position)].text(function))
    }

    fn pairing(&self, _: Subject, steps: Range<usize>, listings: [&Listing; 2]) -> Pairing {
        match steps.is_empty() {
            true => Pairing::by_anchors(listings),
            false => diff::pair_by_structure(listings, self.correspondence.renames.clone()),
        }
    }

    fn changes(&self, subject: Subject) -> Vec<Change> {
        Comparison::change(self, subject, 0).into_iter().collect()
    }

    fn size(&self, function: FunctionId, positions: [usize; 2]) -> String {
        let blocks = positions.into_iter().find_map(|position| {
            let functions = self.documents[side(position)].functions();
            Some(functions[self.index(function, position)?].block_count)
        });
        plural(blocks.unwrap_or(0), "block")
    }

    fn module(&self, position: usize) -> Option<Rc<Module>> {
        match side(position) {
            Before => self.documents[Before].module().cloned(),
            After => self.aligned.get_or_init(|| self.aligned_module()).clone(),
        }
    }

    fn global(&self, function: FunctionId, position: usize) -> Option<GlobalId> {
        self.documents[side(position)].functions()[self.index(function, position)?].global
    }
}

fn side(position: usize) -> Side {
    if position == 0 { Before } else { After }
}
