//! Pairs the globals of two modules that were read apart.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::content::{Digester, Likeness};
use super::{DiffOptions, FunctionPair, GraphDiff, Status, calls};
use crate::digest::{mix, of_text};
use crate::ir::{Global, GlobalId, Module, Name, VariableKind};
use crate::syntax::{Identity, Printer};

/// Two modules that know nothing of each other, paired by names where those tell, and else by content.
pub struct Matching {
    modules: [Rc<Module>; 2],
    likeness: Rc<Likeness>,
    /// From after to before.
    partners: FxHashMap<GlobalId, GlobalId>,
    functions: Vec<[Option<GlobalId>; 2]>,
}

impl Matching {
    pub fn new(before: Module, after: Module) -> Matching {
        let modules = [&before, &after];
        let mut pairer =
            Pairer { modules, likeness: Likeness::new(modules), partners: FxHashMap::default() };
        pairer.pair_all();
        let Pairer { likeness, mut partners, .. } = pairer;
        let [old, new] = modules.map(|module| {
            module
                .functions()
                .filter(|(_, own)| own.has_body())
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
        });
        // Two lone functions are meant to be compared, whatever they are called.
        if let (&[old], &[new]) = (&old[..], &new[..])
            && !partners.contains_key(&new)
            && !likeness.globals[0].contains_key(&old)
        {
            partners.insert(new, old);
        }
        let has_body = |id: &GlobalId| before.function(*id).is_some_and(|own| own.has_body());
        let earlier = |id: &GlobalId| partners.get(id).copied().filter(has_body);
        let later: FxHashMap<_, _> =
            new.iter().filter_map(|id| Some((earlier(id)?, *id))).collect();
        let kept = old.iter().map(|id| [Some(*id), later.get(id).copied()]);
        let added = new.iter().filter(|id| earlier(id).is_none()).map(|id| [None, Some(*id)]);
        let functions = kept.chain(added).collect();
        Matching {
            modules: [before, after].map(Rc::new),
            likeness: Rc::new(likeness),
            partners,
            functions,
        }
    }

    pub fn before(&self) -> &Module {
        &self.modules[0]
    }

    pub fn after(&self) -> &Module {
        &self.modules[1]
    }

    /// Each function that has a body, before and after: in the order before, then the new ones.
    pub fn functions(&self) -> &[[Option<GlobalId>; 2]] {
        &self.functions
    }

    /// Pairs any two functions by their structure. `None` if neither has a body.
    pub fn pair(&self, ids: [Option<GlobalId>; 2]) -> Option<FunctionPair> {
        FunctionPair::by_structure(self.modules.clone(), ids, self.likeness.clone())
    }

    /// The call graph as a diff, in which each block is a function.
    pub fn call_graph(&self) -> GraphDiff {
        let is_same = |ids: [GlobalId; 2]| {
            self.pair(ids.map(Some))
                .is_none_or(|pair| pair.diff(DiffOptions::default()).status == Status::Same)
        };
        calls::call_graph(
            [self.before(), self.after()],
            &|id| self.partners.get(&id).copied(),
            &is_same,
        )
    }
}

struct Pairer<'a> {
    modules: [&'a Module; 2],
    likeness: Likeness,
    partners: FxHashMap<GlobalId, GlobalId>,
}

impl Pairer<'_> {
    fn pair_all(&mut self) {
        let name = |module: &Module, global: &Global| {
            of_text(&module.context().bare_name(global.header().name))
        };
        let is_numbered = |global: &Global| matches!(global.header().name, Name::Number(_));
        // `@.str.3` says no more than a number does.
        let is_literal = |global: &Global| matches!(global, Global::Variable(own) if own.kind == VariableKind::Constant && own.header.linkage.is_local());
        self.pair_by(&|module, _, own| {
            (!is_numbered(own) && !is_literal(own)).then(|| name(module, own))
        });
        self.pair_by(&|module, digester, own| {
            Some(mix(name(module, own), content(module, digester, own)))
        });
        let private_content = |module: &Module, digester: &mut Digester, own: &Global| {
            let is_declared = own.as_function().is_some_and(|function| !function.has_body());
            let is_private =
                is_numbered(own) || own.header().linkage.is_local() || module.is_spirv();
            (is_private && !is_declared).then(|| content(module, digester, own))
        };
        // The second time, what refers to those of the first can be told.
        self.pair_by(&private_content);
        self.pair_by(&private_content);
        self.pair_by(&|module, _, own| {
            (!is_literal(own) && module.is_spirv()).then(|| name(module, own))
        });
        // The hash in a Rust name changes with the compiler and its flags.
        self.pair_by(&|module, _, own| {
            crate::demangle(&module.context().bare_name(own.header().name)).map(|own| of_text(&own))
        });
        // A shader that was stripped of its names may be the one that has them.
        let is_stripped = |module: &&Module| {
            module.is_spirv()
                && module.globals().any(|(_, own)| own.as_function().is_some() && is_numbered(own))
        };
        let lacks_names = self.modules.iter().any(is_stripped);
        self.pair_by(&|module, digester, own| {
            let function = own
                .as_function()
                .filter(|function| function.has_body() && (lacks_names || is_numbered(own)))?;
            Some(digester.ty(module.function_type(function), false))
        });
        // A name that the texts give to different things is a change at each use.
        let [old, new] = self.modules;
        let names: FxHashSet<u64> = old.globals().map(|(_, own)| name(old, own)).collect();
        for (id, own) in new.globals().filter(|(_, own)| names.contains(&name(new, own))) {
            self.likeness.globals[1].entry(id).or_insert(!name(new, own));
        }
    }

    /// Of the globals without a partner, pairs those with equal keys in their order.
    fn pair_by(&mut self, key: &dyn Fn(&Module, &mut Digester, &Global) -> Option<u64>) {
        let [old, new] = [0, 1].map(|side| {
            let module = self.modules[side];
            let mut digester = Digester::new(module, &self.likeness, side, DiffOptions::default());
            let single =
                module.globals().filter(|(id, _)| !self.likeness.globals[side].contains_key(id));
            let keyed = single.filter_map(|(id, own)| {
                Some(((key(module, &mut digester, own)?, own.as_function().is_some()), id))
            });
            keyed.collect::<Vec<_>>()
        });
        let mut waiting = FxHashMap::<_, VecDeque<GlobalId>>::default();
        old.into_iter().for_each(|(key, id)| waiting.entry(key).or_default().push_back(id));
        for (key, id) in new {
            if let Some(partner) = waiting.get_mut(&key).and_then(VecDeque::pop_front) {
                let before = self.modules[0];
                let digest = of_text(&before.context().bare_name(before.global_name(partner)));
                self.likeness.globals[0].insert(partner, digest);
                self.likeness.globals[1].insert(id, digest);
                self.partners.insert(id, partner);
            }
        }
    }
}

/// A digest that no renaming changes.
fn content(module: &Module, digester: &mut Digester, global: &Global) -> u64 {
    let function = match global {
        Global::Function(function) => function,
        Global::Variable(variable) if module.is_spirv() => {
            let (declared, id) =
                (module.declarations(), module.context().global_id(variable.header.name));
            return declared
                .globals
                .get(&id)
                .and_then(|(id, _)| declared.digests.get(id))
                .copied()
                .unwrap_or(0);
        }
        Global::Variable(variable) => {
            let ty =
                mix(digester.ty(variable.value_type, false), variable.header.address_space.into());
            return mix(ty, variable.initializer.map_or(0, |value| digester.constant(value)));
        }
    };
    let mut printer = Printer::for_picture(module, false);
    let code = function.instructions().filter(|id| !function[*id].is_debug());
    code.fold(function.parameters().len() as u64, |sum, id| {
        printer.instruction(function, id);
        let mut listing = printer.take();
        listing.tokens.retain(|token| !matches!(token.identity, Identity::Global(_)));
        mix(sum, digester.listing(&listing))
    })
}
