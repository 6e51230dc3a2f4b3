//! Reads the arguments and the givens of a run into values and a world.

use super::CallError;
use super::access::{encode, encode_scalar};
use super::datum::{Datum, lane_type};
use super::literal::{self, BufferText, brackets, parameter_name, split};
use super::memory::Byte;
use super::program::Program;
use super::world::{BufferShape, World};
use crate::eval::{Contract, Scalar, Width};
use crate::ir::{GlobalId, Type, VariableKind};
use crate::language::type_text;
use crate::limits;
use crate::verdict::TestInput;

pub(crate) const CALLS_WRITE: &str = "calls write memory";
pub(crate) const CALLS_RETURN_ESCAPED: &str = "calls return escaped pointers";

/// The arguments. `programs` are the version that has the function `id`, and then any other.
pub(crate) fn read(
    programs: &[&Program],
    world: &mut World,
    id: GlobalId,
    input: &TestInput,
) -> Result<Vec<Datum>, CallError> {
    let mut reader = Reader {
        programs,
        program: programs[0],
        world,
        pointers: Vec::new(),
        name: String::new(),
        least_size: 0,
        depth: 0,
    };
    let values = reader.arguments(id, &input.arguments);
    let values = values.map_err(|message| CallError { message })?;
    for given in &input.givens {
        reader.given(given.trim()).map_err(|message| CallError { message })?;
    }
    Ok(values)
}

struct Reader<'a> {
    programs: &'a [&'a Program],
    /// The one whose types are being read.
    program: &'a Program,
    world: &'a mut World,
    /// The pointer parameters so far, by name.
    pointers: Vec<(String, Datum)>,
    /// The name and the least size of the next buffer.
    name: String,
    least_size: u64,
    /// Of lists within lists.
    depth: usize,
}

impl<'a> Reader<'a> {
    fn arguments(&mut self, id: GlobalId, texts: &[String]) -> Result<Vec<Datum>, String> {
        let (module, name) = (&self.program.module, self.program.name(id));
        let Some(function) = module.function(id).filter(|function| function.has_body()) else {
            return Err(format!("@{name} has no body"));
        };
        let parameters = function.parameters();
        if parameters.len() != texts.len() {
            let wanted = crate::wording::plural(parameters.len(), "argument");
            return Err(format!("@{name} takes {wanted}, not {}", texts.len()));
        }
        let mut values = Vec::new();
        for (parameter, text) in parameters.iter().zip(texts) {
            let promise = Contract::of(module.context(), parameter.attributes);
            self.name = parameter_name(module, parameter);
            self.least_size = promise.dereferenceable.max(promise.dereferenceable_or_null);
            let mut value = self.required(parameter.ty, text.trim())?;
            if module.context().is_pointer(parameter.ty) {
                self.pointers.push((self.name.clone(), value.clone()));
                if let Datum::Word(pointer) = &mut value {
                    pointer.origin = u8::try_from(values.len() + 1).unwrap_or(0);
                }
            }
            values.push(value);
        }
        self.least_size = 0;
        Ok(values)
    }

    fn given(&mut self, text: &str) -> Result<(), String> {
        self.world.calls_write |= text == CALLS_WRITE;
        self.world.calls_return_escaped |= text == CALLS_RETURN_ESCAPED;
        if [CALLS_WRITE, CALLS_RETURN_ESCAPED].contains(&text) {
            return Ok(());
        }
        if let Some((name, contents)) = text.split_once(" = ") {
            return self.given_contents(name.trim(), contents.trim());
        }
        if let Some((name, results)) = text.split_once(" returns ") {
            return self.given_results(name.trim(), results);
        }
        Err(format!("'{text}' is no given, such as '@g = [i32 7]' or '@next returns 1, 0'"))
    }

    fn given_contents(&mut self, name: &str, text: &str) -> Result<(), String> {
        let (program, id, address) = self.global(name).ok_or(format!("there is no {name}"))?;
        let is_open = program.module.variable(id).is_some_and(|variable| {
            variable.kind == VariableKind::Global || variable.initializer.is_none()
        });
        if !is_open {
            return Err(format!("{name} is neither a mutable nor an external variable"));
        }
        (self.program, self.name) = (program, format!("*{name}"));
        let size = program.statics[&address].size;
        let bytes = self.contents(text).filter(|bytes| bytes.len() as u64 <= size);
        let bytes = bytes.ok_or(format!("'{text}' is no list that fits in {name}"))?;
        self.world.given_globals.insert(address, bytes);
        Ok(())
    }

    fn given_results(&mut self, name: &str, texts: &str) -> Result<(), String> {
        let (program, id, address) = self.global(name).ok_or(format!("there is no {name}"))?;
        let function = program.module.function(id).filter(|function| !function.has_body());
        let ty = function.ok_or(format!("{name} is no unknown function"))?.result_type();
        self.program = program;
        let mut results = Vec::new();
        for (text, number) in split(texts).into_iter().zip(1..) {
            self.name = format!("result {number} of {name}");
            results.push(self.required(ty, text)?);
        }
        self.world.given_results.insert(address, (type_text(&program.module, ty), results));
        Ok(())
    }

    fn required(&mut self, ty: Type, text: &str) -> Result<Datum, String> {
        self.value(ty, text).ok_or_else(|| {
            let module = &self.program.module;
            let pointers = "; a pointer is null, buffer, \"text\" or a list such as [i32 1, 2]";
            let hint = if module.context().is_pointer(ty) { pointers } else { "" };
            format!("'{text}' is no {} for {}{hint}", type_text(module, ty), self.name)
        })
    }

    fn value(&mut self, ty: Type, text: &str) -> Option<Datum> {
        let module = &self.program.module;
        let context = module.context();
        match (text, context.member_count(ty)) {
            ("poison", _) => Datum::filled(module, ty, &mut |_, _| Datum::Poison).ok(),
            ("undef", _) => {
                Datum::filled(module, ty, &mut |_, scalar| Datum::undef(scalar.width())).ok()
            }
            (_, Some(count)) => {
                let [open, close] = brackets(module, ty);
                let parts = split(text.strip_prefix(open)?.strip_suffix(close)?);
                if parts.len() as u64 != count {
                    return None;
                }
                let parts = parts.into_iter().zip(0..);
                let parts = parts.map(|(part, at)| self.value(context.member_type(ty, at)?, part));
                parts.collect::<Option<_>>().map(Datum::Parts)
            }
            _ if context.is_pointer(ty) => self.pointer(text),
            _ => literal::number(lane_type(module, ty)?, text).map(Datum::of),
        }
    }

    fn pointer(&mut self, text: &str) -> Option<Datum> {
        if matches!(text, "null" | "0") {
            return Some(Datum::ZERO);
        }
        if text.starts_with(['%', '@']) {
            self.world.has_aliases = true;
            return self.named(text).or_else(|| self.displaced(text));
        }
        let BufferText { contents, size, misalignment } = BufferText::of(text);
        let bytes = self.contents(contents)?;
        if size.is_some_and(|size| size < bytes.len() as u64) {
            return None;
        }
        let least_size = self.least_size.max(bytes.len() as u64);
        let shape = BufferShape { least_size, size, misalignment };
        let address = self.world.buffer(shape, self.name.clone())?;
        self.world.give(address, &bytes);
        Some(Datum::of(address.into()))
    }

    /// Reads `%p+4` or `@g-4`.
    fn displaced(&self, text: &str) -> Option<Datum> {
        let (name, offset) = text.split_at(text.rfind(['+', '-'])?);
        let offset: i64 = offset.parse().ok()?;
        let width = Width::new(self.program.module.data_layout().pointer_bits(0))?;
        Some(match self.named(name)? {
            Datum::Word(base) if base.undefined == 0 => {
                Datum::of(width.wrap(base.bits.wrapping_add(offset as u128)))
            }
            other => other,
        })
    }

    fn named(&self, name: &str) -> Option<Datum> {
        match self.pointers.iter().find(|(known, _)| known == name) {
            Some((_, pointer)) => Some(pointer.clone()),
            None => self.global(name).map(|(.., address)| Datum::of(address.into())),
        }
    }

    /// The first version that has `@name`, and its address.
    fn global(&self, name: &str) -> Option<(&'a Program, GlobalId, u64)> {
        let name = name.strip_prefix('@')?.trim_matches('"');
        self.programs.iter().find_map(|program| {
            let id = program.module.find(name)?;
            Some((*program, id, program.address(id)?))
        })
    }

    /// The bytes of `buffer`, `"text"` or a list.
    fn contents(&mut self, text: &str) -> Option<Vec<Byte>> {
        let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        if let Some(string) = between('"', '"') {
            return Some(string.bytes().chain([0]).map(Byte::of).collect());
        }
        if text == "buffer" {
            return Some(Vec::new());
        }
        if self.depth >= limits::NESTING_DEPTH {
            return None;
        }
        self.depth += 1;
        let bytes = self.list(between('[', ']')?.trim());
        self.depth -= 1;
        bytes
    }

    /// Reads `i64 1, 2`. Without a type, the numbers are `i32` or, with a point, `double`.
    fn list(&mut self, text: &str) -> Option<Vec<Byte>> {
        if let Some(pointers) = text.strip_prefix("ptr ") {
            return self.pointer_list(pointers);
        }
        let named = |name: &str| match name.strip_prefix('i') {
            Some(bits) => Width::new(bits.parse().ok()?).map(Scalar::Integer),
            None => name.parse().ok().map(Scalar::Float),
        };
        let typed = text.split_once(' ').and_then(|(name, rest)| Some((named(name)?, rest)));
        let (scalar, text) = typed
            .or_else(|| Some((named(if text.contains('.') { "double" } else { "i32" })?, text)))?;
        let size = scalar.width().bits().div_ceil(8).next_power_of_two() as usize;
        let parts = split(text);
        let mut bytes = vec![Byte::UNDECIDED; parts.len() * size];
        for (part, element) in parts.into_iter().zip(bytes.chunks_mut(size)) {
            let value = match part {
                "?" => continue,
                "poison" => Datum::Poison,
                "undef" => Datum::undef(scalar.width()),
                _ => Datum::of(literal::number(scalar, part)?),
            };
            encode_scalar(self.program, &value, false, element);
        }
        Some(bytes)
    }

    fn pointer_list(&mut self, text: &str) -> Option<Vec<Byte>> {
        let (module, outer) = (&self.program.module, self.name.clone());
        let ty = module.pointer_to(Type::I8, 0);
        let (parts, size) = (split(text), module.store_size(ty)?.max(1) as usize);
        let mut bytes = vec![Byte::UNDECIDED; parts.len() * size];
        for (index, (part, element)) in parts.into_iter().zip(bytes.chunks_mut(size)).enumerate() {
            if part != "?" {
                self.name = format!("{outer}[{index}]");
                let value = self.value(ty, part);
                self.name.clone_from(&outer);
                encode(self.program, ty, &value?, element).ok()?;
            }
        }
        Some(bytes)
    }
}
