//! Works out what the functions of an SCC cannot do, and says so in their attributes: which memory
//! they touch, `nounwind`, `norecurse`, `willreturn`, `noreturn`, and which pointers they do not
//! keep.
//!
//! Calls within the SCC are assumed to add nothing, which holds by induction on the depth of the
//! calls.

use super::utils::attributes;
use crate::analysis::{self, Base, Cfg, Location};
use crate::ir::{
    Attribute, CastOp, Editor, Effects, Flags, Function, GlobalId, Instruction, MemoryAccess,
    MemoryEffects, Module, ModuleEditor, Opcode, Value,
};
use crate::manager::PassContext;

struct Findings {
    memory: MemoryEffects,
    /// Of everything but the calls within the SCC.
    effects: Effects,
    is_recursive: bool,
    /// It calls something that might call back.
    calls_unknown: bool,
}

pub(super) fn run(module: &mut ModuleEditor, members: &[GlobalId], context: &mut PassContext) {
    if !members.iter().all(|id| context.may_change(module, *id)) {
        return;
    }
    if let Some((id, reason)) =
        members.iter().find_map(|id| Some((*id, obstacle(module, module.function(*id)?)?)))
    {
        return module.edit_function(id, |editor| {
            editor.decline(editor.entry(), |_| format!("nothing is inferred: {reason}"))
        });
    }
    let mut findings = Findings {
        memory: MemoryEffects::NONE,
        effects: Effects::empty(),
        is_recursive: false,
        calls_unknown: false,
    };
    for function in members.iter().filter_map(|id| module.function(*id)) {
        for id in function.instructions() {
            findings.add(module, function, &function[id], members);
        }
    }
    // What one member reaches through an argument may be anything to the member that calls it.
    if findings.is_recursive {
        findings.memory.other |= findings.memory.arguments;
    }
    for id in members {
        module.edit_function(*id, |editor| {
            annotate(editor, &findings);
            annotate_parameters(editor);
        });
    }
}

fn obstacle(module: &Module, function: &Function) -> Option<&'static str> {
    if !module.is_exact(function) {
        return Some("the linker may choose another definition");
    }
    (function.is_coroutine || module.context().has_attribute(function.attributes(), "naked"))
        .then_some("it may do more than its body shows")
}

impl Findings {
    fn add(
        &mut self,
        module: &Module,
        function: &Function,
        instruction: &Instruction,
        members: &[GlobalId],
    ) {
        let is_plain_call = instruction.call_site().is_some_and(|site| site.bundles.is_empty())
            && module.callee(instruction).is_some();
        if is_plain_call
            && module.callee_id(instruction).is_some_and(|callee| members.contains(&callee))
        {
            self.is_recursive = true;
            // A `byval` argument is read even if the callee ignores it.
            let copies =
                |index: &usize| module.argument_attribute(instruction, *index, "byval").is_some();
            for index in (0..instruction.arguments().len()).filter(copies) {
                self.touch(module, function, instruction.arguments()[index], MemoryAccess::READ);
            }
            return;
        }
        let effects = module.effects(instruction);
        // An invoke catches only what its pad names, so it still counts as unwinding.
        self.effects |= effects;
        let access = MemoryAccess::from_bits_truncate(effects.bits());
        if instruction.opcode.is_call() {
            let cannot_call_back = |key: &&str| module.call_has_attribute(instruction, key);
            // `llvm.trap` is not marked `nocallback`, but runs no code.
            let is_trap = module.intrinsic(instruction) == Some(crate::ir::Intrinsic::Trap);
            self.calls_unknown |=
                !is_trap && !["norecurse", "nocallback"].iter().any(cannot_call_back);
            let allowed = module.call_memory_effects(instruction);
            self.memory.inaccessible |= allowed.inaccessible;
            self.memory.other |= allowed.other;
            self.memory.arguments |= allowed.other;
            let context = module.context();
            for argument in instruction.arguments().iter().filter(|argument| {
                context.is_pointer(context.scalar_type(function.type_of(**argument, context)))
            }) {
                self.touch(module, function, *argument, allowed.arguments);
            }
        } else if let Some(pointer) = instruction.pointer()
            && instruction.is_simple_access()
        {
            self.touch(module, function, pointer, access);
        } else if !access.is_empty() {
            self.memory = MemoryEffects::ANY;
            self.calls_unknown |= instruction.opcode == Opcode::Opaque;
        }
    }

    fn touch(
        &mut self,
        module: &Module,
        function: &Function,
        pointer: Value,
        access: MemoryAccess,
    ) {
        let location = Location::new(module, function, pointer, None);
        match location.base {
            _ if location.slot(function).is_some() || location.is_constant(module) => {}
            Base::Value(Value::Argument(_)) => self.memory.arguments |= access,
            Base::Global(_) => self.memory.other |= access,
            Base::Value(_) => {
                self.memory.arguments |= access;
                self.memory.other |= access;
            }
        }
    }
}

fn annotate(editor: &mut Editor, findings: &Findings) {
    let (module, context, graph) = (editor.module(), editor.context(), Cfg::new(editor));
    let blocks = graph.reverse_postorder();
    let has_cycle = blocks.iter().any(|block| {
        graph.successors(*block).any(|target| graph.rank(target) <= graph.rank(*block))
    });
    let returns = blocks.iter().any(|block| {
        matches!(editor[editor.terminator(*block)].opcode, Opcode::Ret | Opcode::Opaque)
    });
    let always_ends =
        !has_cycle && !findings.is_recursive && !findings.effects.contains(Effects::MAY_NOT_RETURN);
    let candidates = [
        ("norecurse", !findings.is_recursive && !findings.calls_unknown),
        ("noreturn", !returns),
        ("nounwind", !findings.effects.contains(Effects::MAY_UNWIND)),
        ("willreturn", always_ends && returns),
    ];
    let is_new = |key: &str| !context.has_attribute(editor.attributes(), key);
    let mut added: Vec<String> = candidates
        .into_iter()
        .filter(|(key, holds)| *holds && is_new(key))
        .map(|(key, _)| key.into())
        .collect();
    let declared = module.declared_memory_effects(editor.attributes());
    let mut memory = findings.memory;
    let is_written_anyway = |attributes| {
        ["writable", "inalloca", "preallocated"]
            .iter()
            .any(|key| context.has_attribute(attributes, key))
    };
    if editor.parameters().iter().any(|parameter| is_written_anyway(parameter.attributes)) {
        memory.arguments = MemoryAccess::all();
    }
    let (spelling, spelled) = attributes::spell_memory(module, memory.intersection(declared));
    let is_better = spelled != declared && spelled.intersection(declared) == spelled;
    if is_better {
        added.extend(spelling);
    }
    if added.is_empty() {
        return;
    }
    editor.remark_on_function(|_| {
        format!("its body and its callees show that it is {}", added.join(", "))
    });
    let added: Vec<Attribute> =
        added.iter().map(|spelling| context.spelled_attribute(spelling)).collect();
    editor.set_attributes(context.edited_attributes(
        editor.attributes(),
        if is_better { attributes::MEMORY_KEYS } else { &[] },
        &added,
    ));
}

fn annotate_parameters(editor: &mut Editor) {
    let context = editor.context();
    for index in 0..editor.parameters().len() {
        let (argument, attributes) =
            (Value::Argument(index as u32), editor.parameters()[index].attributes);
        let is_described = ["nocapture", "captures", "returned"]
            .iter()
            .any(|key| context.has_attribute(attributes, key));
        if context.is_pointer(editor.ty(argument))
            && !is_described
            && !is_captured(editor, argument)
        {
            // Every LLVM reads the old spelling.
            let spelling = if context.find_symbol("captures").is_some() {
                "captures(none)"
            } else {
                "nocapture"
            };
            editor.remark_on_function(|say| format!("it keeps no copy of {}", say.value(argument)));
            editor.set_parameter_attributes(
                index,
                context.edited_attributes(attributes, &[], &[context.spelled_attribute(spelling)]),
            );
        }
    }
}

fn is_captured(editor: &Editor, pointer: Value) -> bool {
    let (mut pending, mut seen) = (vec![pointer], rustc_hash::FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for id in editor.users(pointer) {
            let user = &editor[id];
            let derives = matches!(
                user.opcode,
                Opcode::GetElementPtr
                    | Opcode::Cast(CastOp::BitCast)
                    | Opcode::Phi
                    | Opcode::Select
            );
            // Even a comparison with null tells the caller something of the address.
            let captures = |index: usize| {
                matches!(user.opcode, Opcode::ICmp(_))
                    || analysis::may_capture(editor.module(), user, index)
            };
            if derives {
                if seen.insert(id) {
                    pending.push(Value::from(id));
                }
            } else if user.flags.contains(Flags::MUSTTAIL)
                || (0..user.operands.len())
                    .any(|index| user.operands[index] == pointer && captures(index))
            {
                return true;
            }
        }
    }
    false
}
