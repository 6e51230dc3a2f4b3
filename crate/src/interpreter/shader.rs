//! Runs a SPIR-V compute shader on storage buffers, one invocation after another.

use rustc_hash::FxHashSet;

use super::machine::Machine;
use super::memory::Byte;
use super::program::Program;
use super::world::World;
use super::{CallError, Execution, Options, RunResult, unsupported};
use crate::ir::{
    AttributeValue, GlobalId, Id, Module, RUNTIME_LENGTH, Term, Type, TypeKind, Variable,
};
use crate::spirv::Assembly;

/// The contents of a storage or uniform buffer, laid out as the shader's decorations say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// The contents.
    pub words: Vec<u32>,
}

/// Runs the given number of workgroups of an entry point, and leaves its results in `buffers`. A
/// buffer that the shader does not bind is left alone, and specialisation constants have their
/// defaults. A barrier is unsupported, unless a workgroup has one invocation.
pub fn dispatch(
    module: &Module,
    entry: GlobalId,
    groups: [u32; 3],
    buffers: &mut [Buffer],
    options: &Options,
) -> Result<Execution, CallError> {
    let Some(fixed) = with_fixed_lengths(module) else {
        return run(module, entry, groups, buffers, options);
    };
    let entry = fixed.find(&module.context().bare_name(module.global_name(entry))).unwrap_or(entry);
    let execution = run(&fixed, entry, groups, buffers, options)?;
    // Reading the same instructions again gives the same keys, which the edits of passes do not.
    Ok(if module.edited {
        Execution { place: None, blocks: Vec::new(), edges: Vec::new(), ..execution }
    } else {
        execution
    })
}

/// The module read again, if the length of an array is a specialisation constant. To passes such an
/// array has no size.
fn with_fixed_lengths(module: &Module) -> Option<Module> {
    let (program, declared) = (Program::new(module.clone(), None), module.declarations());
    let lengths = declared
        .records()
        .filter(|record| record.name == "OpTypeArray")
        .filter_map(|record| record.id(1));
    let open: FxHashSet<&Id> = lengths.filter(|id| !declared.constants.contains_key(*id)).collect();
    let mut assembly = (!open.is_empty()).then(|| Assembly::of(module))??;
    for record in &mut assembly.records {
        let Some(id) = record.result.as_ref().filter(|id| open.contains(id)) else { continue };
        let length = super::spirv::bits(&program.declared(id, 0).ok()?)?;
        (record.name, record.terms) = ("OpConstant", vec![Term::number(length.try_into().ok()?)]);
    }
    crate::spirv::read_assembly(assembly).into_result().ok()
}

fn run(
    module: &Module,
    entry: GlobalId,
    groups: [u32; 3],
    buffers: &mut [Buffer],
    options: &Options,
) -> Result<Execution, CallError> {
    let refusal = |message: String| CallError { message };
    let mut lengths = Vec::new();
    for (index, buffer) in buffers.iter().enumerate() {
        let has = |variable: &Variable, key, number: u32| {
            decoration(module, variable, key).unwrap_or("0").parse() == Ok(number)
        };
        let is_bound = |variable: &&Variable| {
            decoration(module, variable, "Binding").is_some()
                && has(variable, "DescriptorSet", buffer.set)
                && has(variable, "Binding", buffer.binding)
        };
        let bound = module
            .globals()
            .filter_map(|(id, _)| Some((id, module.variable(id).filter(is_bound)?)));
        match bound.collect::<Vec<_>>()[..] {
            [] => {}
            [(id, variable)] => lengths.push((
                id,
                index,
                runtime_length(module, variable.value_type, buffer.words.len()),
            )),
            ref all => {
                return Err(refusal(format!(
                    "expected one variable at set {}, binding {}, found {}",
                    buffer.set,
                    buffer.binding,
                    all.len()
                )));
            }
        }
    }
    let program = Program::with_lengths(module.clone(), None, &|id| {
        lengths.iter().find(|entry| entry.0 == id).map(|entry| entry.2)
    });
    let size = workgroup_size(&program, entry)
        .ok_or_else(|| refusal(format!("{} is not a compute shader", program.name(entry))))?;
    let mut world = World::alone(&program, entry, options.seed);
    let mut machine = Machine::new(&program, &mut world, options);
    let mut run = || {
        for &(id, index, length) in &lengths {
            machine.transfer(id, length, &mut buffers[index].words, true)?;
        }
        machine.run_groups(entry, groups, size)?;
        lengths.iter().try_for_each(|&(id, index, length)| {
            machine.transfer(id, length, &mut buffers[index].words, false)
        })
    };
    let result = run().and_then(|()| machine.see(Type::VOID, &super::datum::Datum::ZERO));
    Ok(machine.observation(result).execution)
}

impl Machine<'_> {
    fn run_groups(&mut self, entry: GlobalId, groups: [u32; 3], size: [u32; 3]) -> RunResult<()> {
        let (program, module) = (self.program, &self.program.module);
        let code = program.code(entry).unwrap_or_else(|| unsupported("a body"))?;
        self.watched = Some((code.clone(), 0, vec![0; code.edges.len()]));
        self.is_alone = size == [1; 3];
        for group in grid(groups) {
            for (local, index) in grid(size).zip(0..) {
                for (&address, global) in &program.statics {
                    let Some(variable) = module.variable(global.id) else { continue };
                    let value = match decoration(module, variable, "BuiltIn") {
                        Some("GlobalInvocationId") => [0, 1, 2].map(|axis| {
                            group[axis].wrapping_mul(size[axis]).wrapping_add(local[axis])
                        }),
                        Some("LocalInvocationId") => local,
                        Some("LocalInvocationIndex") => [index, 0, 0],
                        Some("WorkgroupId") => group,
                        Some("NumWorkgroups") => groups,
                        _ => {
                            if matches!(
                                (module.storage_class(global.id), index),
                                ("Private", _) | ("Workgroup", 0)
                            ) {
                                self.memory.free(address);
                            }
                            continue;
                        }
                    };
                    self.memory.free(address);
                    let bytes = self.memory.insert(address, global.size, Byte::UNDEF)?.bytes_mut();
                    for (byte, bits) in
                        bytes.iter_mut().zip(value.into_iter().flat_map(u32::to_le_bytes))
                    {
                        *byte = Byte::of(bits);
                    }
                }
                self.call_to_end(code.clone(), Vec::new())?;
            }
        }
        Ok(())
    }

    /// Copies between a buffer's declared layout and the one that the interpreter gives its type.
    fn transfer(
        &mut self,
        id: GlobalId,
        length: u64,
        words: &mut [u32],
        inwards: bool,
    ) -> RunResult<()> {
        let (program, module) = (self.program, &self.program.module);
        let found =
            program.statics.iter().find(|(_, global)| global.id == id).zip(module.variable(id));
        let Some(((&address, global), variable)) = found else {
            return unsupported("room for a buffer");
        };
        let object = self
            .memory
            .insert(address, if inwards { global.size } else { 0 }, Byte::UNDEF)?
            .bytes_mut();
        let mut outer: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut pending = vec![(variable.value_type, 0, 0)];
        while let Some((ty, declared, inner_offset)) = pending.pop() {
            if let Some(count) = module.context().member_count(ty) {
                let members =
                    (0..if count == RUNTIME_LENGTH { length } else { count }).map_while(|index| {
                        let offset = declared_offset(module, ty, index)?
                            .checked_add(declared)
                            .filter(|at| *at < outer.len() as u64)?;
                        Some((
                            module.context().member_type(ty, index)?,
                            offset,
                            inner_offset + module.member_offset(ty, index)?,
                        ))
                    });
                pending.extend(members);
                continue;
            }
            let pairs = outer
                .iter_mut()
                .skip(declared as usize)
                .zip(object.iter_mut().skip(inner_offset as usize));
            for (outside, inside) in pairs.take(module.store_size(ty).unwrap_or(0) as usize) {
                if inwards { *inside = Byte::of(*outside) } else { *outside = inside.bits }
            }
        }
        for (word, bytes) in words.iter_mut().zip(outer.as_chunks().0) {
            *word = u32::from_le_bytes(*bytes);
        }
        Ok(())
    }
}

fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let depth = if width == 0 || height == 0 { 0 } else { depth };
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

fn workgroup_size(program: &Program, entry: GlobalId) -> Option<[u32; 3]> {
    let (declared, context) = (program.module.declarations(), program.module.context());
    let number = |datum: &super::datum::Datum| super::spirv::bits(datum).map(|bits| bits as u32);
    let is_built_in = |id: &&Id| {
        declared.decorations.get(*id).is_some_and(|decorations| {
            context.attribute_text(*decorations, "BuiltIn") == Some("WorkgroupSize")
        })
    };
    let entry_id = &declared.globals.get(&entry)?.0;
    let mode = declared.records().find(|mode| {
        mode.name.starts_with("OpExecutionMode")
            && mode.id(0) == Some(entry_id)
            && matches!(mode.spelling(1), "LocalSize" | "LocalSizeId")
    });
    let constant = declared
        .records()
        .filter(|record| record.name.contains("Constant"))
        .find_map(|record| record.result.as_ref().filter(is_built_in));
    let sizes = [0, 1, 2].map(|axis| match constant {
        Some(id) => number(program.declared(id, 0).ok()?.lane(axis)),
        None => mode?
            .bits(2 + axis)
            .map(|bits| bits as u32)
            .or_else(|| number(&program.declared(mode?.id(2 + axis)?, 0).ok()?)),
    });
    Some([sizes[0]?, sizes[1]?, sizes[2]?])
}

/// How many elements the runtime array at the end of a block has in a buffer of so many words.
fn runtime_length(module: &Module, block: Type, words: usize) -> u64 {
    let length = || {
        let (index, array) = runtime_array(module, block)?;
        (words as u64 * 4)
            .checked_sub(declared_offset(module, block, index)?)?
            .checked_div(declared_offset(module, array, 1)?)
    };
    length().unwrap_or(0)
}

/// The last member of a block, with its index, if that is a runtime array.
pub(super) fn runtime_array(module: &Module, block: Type) -> Option<(u64, Type)> {
    let TypeKind::Struct { fields, .. } = module.context().type_kind(block) else { return None };
    let array = *fields
        .last()
        .filter(|field| module.context().member_count(**field) == Some(RUNTIME_LENGTH))?;
    Some((fields.len() as u64 - 1, array))
}

fn declared_offset(module: &Module, ty: Type, index: u64) -> Option<u64> {
    let (declared, context) = (module.declarations(), module.context());
    let decorations = declared
        .type_ids
        .get(&ty)
        .and_then(|id| declared.decorations.get(id))
        .copied()
        .unwrap_or_default();
    let number = |key: &str| context.attribute_text(decorations, key)?.parse::<u64>().ok();
    let stride = || number("ArrayStride").filter(|stride| *stride > 0)?.checked_mul(index);
    number(&format!("{index} Offset")).or_else(stride).or_else(|| module.member_offset(ty, index))
}

fn decoration<'m>(module: &'m Module, variable: &Variable, key: &str) -> Option<&'m str> {
    match module.context().attribute(variable.attributes, key)? {
        AttributeValue::Word(text) => Some(module.context().text(text)),
        _ => None,
    }
}
