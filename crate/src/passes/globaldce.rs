//! Deletes the functions, variables and aliases that nothing outside the module can reach.
//!
//! The members of a comdat live or die together. Metadata keeps nothing alive.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{AttributeValue, Global, GlobalId, MetadataKind, Module, ModuleEditor};
use crate::manager::PassContext;

pub(super) fn run(module: &mut ModuleEditor, context: &mut PassContext) {
    let is_root = |id: GlobalId, global: &Global| match global {
        _ if !module.dialect().drops_unused_declarations()
            && !global.header().linkage.is_discardable() =>
        {
            true
        }
        // Debug records call these without an operand that names them.
        Global::Function(function) if !function.has_body() => {
            module.context().bare_name(function.header().name).starts_with("llvm.dbg.")
        }
        Global::Function(_) if !context.may_change(module, id) => true,
        Global::Variable(variable) if variable.initializer.is_none() => false,
        _ => !global.header().linkage.is_discardable(),
    };
    let live = reachable(
        module,
        module.globals().filter(|(id, global)| is_root(*id, global)).map(|(id, _)| id).collect(),
    );
    let dead: Vec<GlobalId> =
        module.globals().map(|(id, _)| id).filter(|id| !live.contains(id)).collect();
    module.remove_globals(&dead, |module, id| {
        format!(
            "nothing that is visible outside the module leads to {}{}",
            module.dialect().global_sigil(),
            module.context().bare_name(module.global_name(id))
        )
    });
}

fn reachable(module: &Module, mut pending: Vec<GlobalId>) -> FxHashSet<GlobalId> {
    let context = module.context();
    let mut comdats = FxHashMap::<String, Vec<GlobalId>>::default();
    for (id, global) in module.globals() {
        if let Some(name) = comdat(module, global) {
            comdats.entry(name).or_default().push(id);
        }
    }
    let mut live = FxHashSet::default();
    while let Some(id) = pending.pop() {
        let Some(global) = module.global(id) else { continue };
        if !live.insert(id) {
            continue;
        }
        pending.extend(
            comdat(module, global).and_then(|name| comdats.remove(&name)).unwrap_or_default(),
        );
        let mut mention = |constant| context.visit_globals(constant, &mut |id| pending.push(id));
        global.visit_constants(context, &mut mention);
        // The one kind of metadata that the linker acts on.
        let associated = context
            .attachment(global.header().attachments, "associated")
            .and_then(|node| context.node(node));
        for target in associated.iter().flat_map(|node| node.references()) {
            if let Some(MetadataKind::Value(constant)) = context.metadata_kind(target) {
                mention(*constant);
            }
        }
    }
    live
}

fn comdat(module: &Module, global: &Global) -> Option<String> {
    let (context, header) = (module.context(), global.header());
    let name = match context.attribute(header.placement, "comdat")? {
        AttributeValue::Parenthesised(text) => context.text(text).get(1..)?.into(),
        _ => context.bare_name(header.name),
    };
    Some(name.trim_matches('"').to_owned())
}
