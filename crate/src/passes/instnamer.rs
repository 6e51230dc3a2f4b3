//! Names every global, argument, block and value that has only a number.

use crate::ir::{Editor, Entity, GlobalId, Intrinsic, ModuleEditor, Name, NameManager};
use crate::manager::PassContext;

pub(super) fn run(module: &mut ModuleEditor, context: &mut PassContext) {
    let functions: Vec<GlobalId> =
        module.functions().map(|(id, _)| id).filter(|id| context.may_change(module, *id)).collect();
    let is_free = |id: GlobalId| {
        module
            .function(id)
            .is_none_or(|function| !function.has_body() || context.may_change(module, id))
    };
    let unnamed = module
        .globals()
        .filter(|(id, global)| matches!(global.header().name, Name::Number(_)) && is_free(*id));
    let unnamed: Vec<GlobalId> = unnamed.map(|(id, _)| id).collect();
    if !unnamed.is_empty() {
        let mut names = NameManager::default();
        for (_, function) in module.functions() {
            names.reserve(function);
        }
        for id in unnamed {
            let name = names.fresh(module, "global");
            module.rename_global(id, name);
        }
    }
    for id in functions {
        module.edit_function(id, name_locals);
    }
}

fn name_locals(editor: &mut Editor) {
    let arguments =
        (0..editor.parameters().len() as u32).map(|index| (Entity::Argument(index), "arg"));
    let blocks = editor.blocks().map(|block| (Entity::Block(block), "bb"));
    // LLVM upgrades some old intrinsics to ones without a result, and those cannot have a name.
    let may_lose_result = |id| {
        !editor.is_used(id) && editor.module().intrinsic(&editor[id]) == Some(Intrinsic::Other)
    };
    let values = editor.instructions().filter(|id| !may_lose_result(*id));
    let values = values.map(|id| (Entity::Instruction(id), "v"));
    let unnamed: Vec<_> = arguments
        .chain(blocks)
        .chain(values)
        .filter(|(entity, _)| matches!(editor.name_of(*entity), Name::Number(_)))
        .collect();
    if !unnamed.is_empty() {
        editor.remark_on_function(|_| {
            format!("{} arguments, blocks and values had only a number", unnamed.len())
        });
    }
    for (entity, prefix) in unnamed {
        let name = editor.fresh_name(prefix);
        editor.rename(entity, name);
    }
}
