//! What the prover is asked, as text. It may run in another WebAssembly module, and the command asks
//! it in the same way, so that the verdicts are the same.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Dialect, GlobalId, Module};
use crate::language::{print, print_excerpt, read};
use crate::listing::Side;
use crate::prover;
use crate::verdict::Proof;

/// Callees get their bodies, nearest first, while they have no more instructions than this in all.
/// So making an obligation takes no time to speak of, however large the module.
const CALLEE_INSTRUCTIONS: usize = 4000;

/// Two versions of one function, each with what it names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obligation {
    /// Before and after. Each can be read alone.
    pub texts: [String; 2],
    /// The index of the function among those with a body in either text.
    pub functions: [usize; 2],
    /// Some callees are only declared.
    pub is_abridged: bool,
}

impl Obligation {
    /// Runs the prover.
    pub fn prove(&self) -> Proof {
        // A fault in another function is no obstacle, and the prover knows which bodies are valid.
        let modules = self.texts.each_ref().map(|text| read(text).module);
        let function = |side: usize| {
            let id = definitions(&modules[side]).nth(self.functions[side])?;
            modules[side].function(id)?.has_valid_body().then_some(id)
        };
        let (Some(old), Some(new)) = (function(0), function(1)) else {
            return Proof::Abandoned("one version is not valid on its own".into());
        };
        match prover::prove(modules.each_ref(), [old, new]) {
            Proof::Complete(premise) if self.is_abridged => {
                Proof::Complete(with_premise(premise, prover::SAME_CALLEES))
            }
            proof => proof,
        }
    }

    pub(super) fn new(modules: [&Module; 2], functions: [GlobalId; 2]) -> Obligation {
        match modules[0].dialect() {
            Dialect::Llvm => Obligation::of_excerpts(modules, functions),
            // A function means nothing without its module, and shaders are small.
            Dialect::Spirv => Obligation {
                texts: modules.map(print),
                functions: Side::BOTH.map(|side| {
                    definitions(modules[side]).take_while(|id| *id != functions[side]).count()
                }),
                is_abridged: false,
            },
        }
    }

    /// The two are walked together, so that a callee has its body in both or in neither.
    fn of_excerpts(modules: [&Module; 2], functions: [GlobalId; 2]) -> Obligation {
        let name =
            |side: Side, id| modules[side].context().bare_name(modules[side].global_name(id));
        let ids: [FxHashMap<_, _>; 2] = Side::BOTH
            .map(|side| modules[side].globals().map(|(id, _)| (name(side, id), id)).collect());
        let mut reached: IndexSet<_, FxBuildHasher> =
            Side::BOTH.into_iter().map(|side| name(side, functions[side])).collect();
        let (roots, mut room, mut next) = (reached.len(), CALLEE_INSTRUCTIONS, 0);
        let (mut kept, mut declared) = (functions.map(|id| vec![id]), [Vec::new(), Vec::new()]);
        while let Some(wanted) = reached.get_index(next) {
            let found = Side::BOTH.map(|side| ids[side].get(wanted).copied());
            let size = |side: Side| Some(modules[side].function(found[side]?)?.instruction_count());
            let cost = if next < roots { 0 } else { Side::BOTH.into_iter().flat_map(size).sum() };
            let fits = cost <= room;
            room -= if fits { cost } else { 0 };
            for side in Side::BOTH {
                let (module, context) = (modules[side], modules[side].context());
                let Some((id, global)) = found[side].and_then(|id| Some((id, module.global(id)?)))
                else {
                    continue;
                };
                kept[side as usize].extend((id != functions[side]).then_some(id));
                if !fits && global.as_function().is_some() {
                    declared[side as usize].push(id);
                    continue;
                }
                global.visit_constants(context, |constant| {
                    context.visit_globals(constant, &mut |id| _ = reached.insert(name(side, id)));
                });
            }
            next += 1;
        }
        Obligation {
            texts: Side::BOTH
                .map(|side| print_excerpt(modules[side], &kept[side], &declared[side])),
            functions: [0, 0],
            is_abridged: declared.iter().any(|ids| !ids.is_empty()),
        }
    }
}

pub(super) fn with_premise(premises: Option<String>, another: &str) -> Option<String> {
    match premises {
        Some(premises) if premises.contains(another) => Some(premises),
        Some(premises) => Some(format!("{premises} {another}")),
        None => Some(another.into()),
    }
}

fn definitions(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.functions().filter(|(_, function)| function.has_body()).map(|(id, _)| id)
}
