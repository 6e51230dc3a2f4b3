//! Instructions that take a few steps to build.

use std::rc::Rc;

use crate::ir::{
    Alignment, Attribute, AttributeValue, Attributes, CallSite, CastOp, Detail, Editor, InstId,
    Instruction, Opcode, Place, Type, TypeKind, Value,
};

/// A call of the intrinsic `name`, which is declared if need be.
pub(crate) fn intrinsic_call(
    editor: &mut Editor,
    name: &str,
    result: Type,
    arguments: &[Value],
) -> Instruction {
    let parameters: Box<[Type]> = arguments.iter().map(|argument| editor.ty(*argument)).collect();
    let callee = editor.declare(name, result, &parameters);
    let site = CallSite {
        function_type: editor.context().intern_type(TypeKind::Function {
            result,
            parameters,
            variadic: false,
        }),
        convention: Attributes::NONE,
        result: Attributes::NONE,
        arguments: vec![Attributes::NONE; arguments.len()],
        attributes: Attributes::NONE,
        bundles: Vec::new(),
    };
    let operands = std::iter::once(callee.into()).chain(arguments.iter().copied());
    Instruction::new(Opcode::Call, result, operands).with_detail(Detail::Call(Rc::new(site)))
}

/// An `alloca` of one `ty`.
pub(crate) fn slot(editor: &Editor, ty: Type, align: Option<Alignment>) -> Instruction {
    let module = editor.module();
    Instruction::new(Opcode::Alloca, module.pointer_to(ty, module.data_layout().alloca_space), [])
        .with_detail(Detail::Alloca { ty, align })
}

/// `pointer` as a pointer to `pointee`, which takes a cast only where pointers are typed.
pub(crate) fn as_pointer_to(
    editor: &mut Editor,
    pointer: Value,
    pointee: Type,
    before: InstId,
) -> Value {
    let pointer_type = editor.ty(pointer);
    let wanted = editor
        .module()
        .pointer_to(pointee, editor.context().address_space(pointer_type).unwrap_or(0));
    if pointer_type == wanted {
        pointer
    } else {
        editor
            .insert(
                Place::Before(before),
                Instruction::cast(CastOp::BitCast, pointer, wanted),
                before,
            )
            .into()
    }
}

/// A pointer to a `pointee` that lies `offset` bytes after `pointer`, within the same object.
pub(crate) fn offset_pointer(
    editor: &mut Editor,
    mut pointer: Value,
    offset: u64,
    pointee: Type,
    before: InstId,
) -> Value {
    if offset != 0 {
        let bytes = as_pointer_to(editor, pointer, Type::I8, before);
        let operands = [bytes, editor.context().integer(Type::I64, offset.into()).into()];
        let step = Instruction::new(Opcode::GetElementPtr, editor.ty(bytes), operands)
            .with_detail(Detail::Element(Type::I8));
        pointer = editor
            .insert(Place::Before(before), step.with_flags(crate::ir::Flags::INBOUNDS), before)
            .into();
    }
    as_pointer_to(editor, pointer, pointee, before)
}

/// Copies `length` bytes between two places that do not overlap, each given with its alignment.
pub(crate) fn copy_memory(
    editor: &mut Editor,
    places: [(Value, Alignment); 2],
    length: u64,
    before: InstId,
) {
    block_operation(editor, "memcpy", &places, None, length, before);
}

pub(crate) fn fill_memory(
    editor: &mut Editor,
    place: (Value, Alignment),
    byte: Value,
    length: u64,
    before: InstId,
) {
    block_operation(editor, "memset", &[place], Some(byte), length, before);
}

fn block_operation(
    editor: &mut Editor,
    name: &str,
    places: &[(Value, Alignment)],
    byte: Option<Value>,
    length: u64,
    before: InstId,
) {
    let context = editor.context();
    let pointee = if editor.module().flavour().typed_pointers { "i8" } else { "" };
    let (mut name, mut arguments) = (format!("llvm.{name}"), Vec::new());
    for (pointer, _) in places {
        name += &format!(".p{}{pointee}", context.address_space(editor.ty(*pointer)).unwrap_or(0));
        arguments.push(as_pointer_to(editor, *pointer, Type::I8, before));
    }
    arguments.extend(byte);
    arguments.extend(
        [context.integer(Type::I64, length.into()), context.boolean(false)].map(Value::from),
    );
    let mut call = intrinsic_call(editor, &(name + ".i64"), Type::VOID, &arguments);
    if let Detail::Call(site) = &mut call.detail {
        for (attributes, (_, align)) in Rc::make_mut(site).arguments.iter_mut().zip(places) {
            let value = AttributeValue::Word(context.symbol(&align.bytes().to_string()));
            *attributes =
                context.intern_attributes(&[Attribute { key: context.symbol("align"), value }]);
        }
    }
    editor.insert(Place::Before(before), call, before);
}

/// The `align` that a call promises of an argument.
pub(crate) fn argument_alignment(
    editor: &Editor,
    call: &Instruction,
    index: usize,
) -> Option<Alignment> {
    match editor.module().argument_attribute(call, index, "align")? {
        AttributeValue::Word(text) | AttributeValue::Parenthesised(text) => {
            Alignment::new(editor.context().text(text).parse().ok()?)
        }
        _ => None,
    }
}
