//! A little of the C library, and the allocators of C++ and Rust.

use std::rc::Rc;

use super::choice::Role;
use super::code::Step;
use super::datum::{Datum, Known, Word};
use super::machine::Machine;
use super::memory::{Byte, Region};
use super::observation::{Event, EventKind};
use super::{Ending, RunResult, undefined};
use crate::ir::{Intrinsic, MemoryAccess};

impl Machine<'_> {
    /// `None` if the interpreter does not implement the function.
    pub(crate) fn library_call(
        &mut self,
        step: &Step,
        name: &str,
        arguments: &[Datum],
    ) -> RunResult<Option<Datum>> {
        if let Some(intrinsic) = math(name, arguments.len()) {
            return self.pure_intrinsic(step, intrinsic, arguments).map(Some);
        }
        let number = |this: &Self, index: usize| {
            this.defined(&arguments[index], "an argument").map(|bits| bits as u64)
        };
        // A caller's memory came from an allocator that is not ours.
        let is_foreign = |this: &Self| {
            let Datum::Word(word) = arguments[0] else { return false };
            this.program.space.region(word.bits as u64) == Some(Region::Input)
        };
        let result: i128 = match (name, arguments.len()) {
            ("printf", 1..) => {
                let text = self.formatted(number(self, 0)?, &arguments[1..])?;
                self.print(&text)?
            }
            ("sprintf", 2..) | ("snprintf", 3..) => {
                let (room, first) =
                    if name == "sprintf" { (u64::MAX, 1) } else { (number(self, 1)?, 2) };
                let text = self.formatted(number(self, first)?, &arguments[first + 1..])?;
                if room > 0 {
                    self.write_string(
                        number(self, 0)?,
                        &text[..(room - 1).min(text.len() as u64) as usize],
                    )?;
                }
                text.len() as i128
            }
            ("puts", 1) => {
                let text = self.string(number(self, 0)?, u64::MAX)?;
                self.print(&text)? + self.print(b"\n")?
            }
            ("putchar", 1) => {
                let byte = number(self, 0)? as u8;
                self.print(&[byte]).map(|_| byte.into())?
            }
            ("malloc" | "_Znwm" | "_Znam", 1) => self.allocate(number(self, 0)?, 16)?.into(),
            ("aligned_alloc", 2) => self.allocate(number(self, 1)?, number(self, 0)?)?.into(),
            (_, 2) if name.ends_with("__rust_alloc") => {
                self.allocate(number(self, 0)?, number(self, 1)?)?.into()
            }
            ("calloc", 2) => {
                let size = number(self, 0)?.saturating_mul(number(self, 1)?);
                let address = self.allocate(size, 16)?;
                self.writable(address, size)?.fill(Byte::default());
                address.into()
            }
            ("realloc", 2) if !is_foreign(self) => {
                let (old, size) = (self.free(number(self, 0)?)?, number(self, 1)?);
                let (address, kept) = (self.allocate(size, 16)?, old.len().min(size as usize));
                self.writable(address, kept as u64)?.copy_from_slice(&old[..kept]);
                address.into()
            }
            (_, 1..) if is_deallocator(name) && !is_foreign(self) => {
                self.free(number(self, 0)?).map(|_| 0)?
            }
            (_, 1..) if is_deallocator(name) && self.options.stub_calls => {
                self.free_foreign(name, number(self, 0)?).map(|()| 0)?
            }
            ("memcpy" | "memmove", 3) => {
                return self
                    .copy(arguments, name == "memmove")
                    .map(|()| Some(arguments[0].clone()));
            }
            ("memset", 3) => return self.fill(arguments).map(|()| Some(arguments[0].clone())),
            ("memcmp" | "bcmp" | "strncmp", 3) | ("strcmp", 2) => {
                let length = if name == "strcmp" { u64::MAX } else { number(self, 2)? };
                let order = self.compare(
                    [number(self, 0)?, number(self, 1)?],
                    length,
                    name.starts_with("str"),
                )?;
                let Some(order) = order else { return Ok(Some(Datum::Poison)) };
                return self.ordering(step, order, name != "bcmp").map(Some);
            }
            ("strlen", 1) => self.string(number(self, 0)?, u64::MAX)?.len() as i128,
            ("strcpy" | "stpcpy" | "strcat", 2) => {
                let (start, text) = (number(self, 0)?, self.string(number(self, 1)?, u64::MAX)?);
                let skipped =
                    if name == "strcat" { self.string(start, u64::MAX)?.len() } else { 0 };
                self.write_string(start + skipped as u64, &text)?;
                i128::from(start) + if name == "stpcpy" { text.len() as i128 } else { 0 }
            }
            ("strncpy", 3) => {
                let (start, size) = (number(self, 0)?, number(self, 2)?);
                let mut text = self.string(number(self, 1)?, size)?.into_iter();
                self.writable(start, size)?.fill_with(|| Byte::of(text.next().unwrap_or(0)));
                start.into()
            }
            ("strchr" | "strrchr", 2) => {
                let (start, wanted) = (number(self, 0)?, number(self, 1)? as u8);
                let text = [self.string(start, u64::MAX)?, vec![0]].concat();
                let found = if name == "strchr" {
                    memchr::memchr(wanted, &text)
                } else {
                    memchr::memrchr(wanted, &text)
                };
                found.map_or(0, |index| i128::from(start) + index as i128)
            }
            ("memchr", 3) => {
                let (start, wanted) = (number(self, 0)?, number(self, 1)? as u8);
                let mut addresses = (0..number(self, 2)?).map(|offset| start.wrapping_add(offset));
                loop {
                    match addresses.next() {
                        Some(address) if self.character(address)? != wanted => {}
                        found => break found.unwrap_or(0).into(),
                    }
                }
            }
            ("abs" | "labs" | "llabs", 1) => {
                return self
                    .pure_intrinsic(step, Intrinsic::Abs, &[arguments[0].clone(), Datum::of(1)])
                    .map(Some);
            }
            ("exit" | "_exit" | "_Exit", 1) => return Err(Ending::Exited(number(self, 0)? as i32)),
            ("abort" | "__assert_fail", _) => {
                return Err(Ending::Aborted(format!("a call of @{name}")));
            }
            _ => return Ok(None),
        };
        let (module, ty) = (&self.program.module, step.operation.instruction.ty);
        let wrapped = |scalar: crate::eval::Scalar| scalar.width().wrap(result as u128);
        match step.operation.instruction.has_result() {
            true => {
                Datum::filled(module, ty, &mut |_, scalar| Datum::of(wrapped(scalar))).map(Some)
            }
            false => Ok(Some(Datum::ZERO)),
        }
    }

    /// Takes the target, the source and the size.
    pub(crate) fn copy(&mut self, arguments: &[Datum], may_overlap: bool) -> RunResult<()> {
        let size = self.defined(&arguments[2], "the size of a copy")? as u64;
        if size == 0 {
            return Ok(());
        }
        let target = self.defined(&arguments[0], "the target of a copy")? as u64;
        let source = self.defined(&arguments[1], "the source of a copy")? as u64;
        self.check_access(&arguments[1], size, MemoryAccess::READ)?;
        self.check_access(&arguments[0], size, MemoryAccess::WRITE)?;
        let bytes = self.read(source, size, &[])?;
        if !may_overlap && (1..size).contains(&target.abs_diff(source)) {
            return undefined("the source and the target of a memcpy overlap");
        }
        self.writable(target, size).map(|destination| destination.copy_from_slice(&bytes))
    }

    /// Takes the target, the byte and the size.
    pub(crate) fn fill(&mut self, arguments: &[Datum]) -> RunResult<()> {
        let size = self.defined(&arguments[2], "the size of a memset")? as u64;
        if size == 0 {
            return Ok(());
        }
        let byte = match arguments[1] {
            Datum::Word(word) => Byte {
                undefined: word.undefined as u8,
                free: word.free as u8,
                ..Byte::of(word.bits as u8)
            },
            _ => Byte::POISON,
        };
        let target = self.defined(&arguments[0], "the target of a memset")? as u64;
        self.check_access(&arguments[0], size, MemoryAccess::WRITE)?;
        self.writable(target, size).map(|destination| destination.fill(byte))
    }

    /// Up to its zero, or `most` bytes.
    pub(crate) fn string(&mut self, start: u64, most: u64) -> RunResult<Vec<u8>> {
        let mut text = Vec::new();
        for offset in 0..most {
            match self.character(start.wrapping_add(offset))? {
                0 => break,
                byte => text.push(byte),
            }
        }
        Ok(text)
    }

    pub(crate) fn write_string(&mut self, start: u64, text: &[u8]) -> RunResult<()> {
        let mut bytes = text.iter().copied();
        let target = self.writable(start, text.len() as u64 + 1)?;
        target.fill_with(|| Byte::of(bytes.next().unwrap_or(0)));
        Ok(())
    }

    fn character(&mut self, address: u64) -> RunResult<u8> {
        self.charge(1)?;
        let byte = self.load(address, crate::ir::Type::I8, &Default::default())?;
        Ok(self.defined(&byte, "a byte that the library reads")? as u8)
    }

    /// `None` is poison, which is what passes take `memcmp` to give for bytes that are not defined.
    fn compare(
        &mut self,
        starts: [u64; 2],
        length: u64,
        ends_at_zero: bool,
    ) -> RunResult<Option<i128>> {
        // All the bytes must be there, though the first may decide.
        let is_in_bounds = !ends_at_zero && length > 0 && self.choices.role != Role::Alone;
        for start in starts {
            if is_in_bounds && self.room_at(start)?.is_none_or(|room| room < length) {
                return undefined(format!("a comparison of {length} bytes leaves its object"));
            }
        }
        for offset in 0..length {
            let [a, b] = starts.map(|start| start.wrapping_add(offset));
            let (a, b) = match (self.character(a), self.character(b)) {
                (Err(Ending::Undefined(_)), _) | (_, Err(Ending::Undefined(_))) if is_in_bounds => {
                    return Ok(None);
                }
                (a, b) => (a?, b?),
            };
            if a != b {
                return Ok(Some(i128::from(a) - i128::from(b)));
            }
            if a == 0 && ends_at_zero {
                break;
            }
        }
        Ok(Some(0))
    }

    /// The result of a comparison. Only that it is not zero is specified, and perhaps its sign.
    fn ordering(&mut self, step: &Step, order: i128, has_sign: bool) -> RunResult<Datum> {
        let call = &*step.operation.instruction;
        if !call.has_result() {
            return Ok(Datum::ZERO);
        }
        let is_free = order != 0 && self.choices.role == Role::Before;
        if is_free {
            self.choices.freedom = Some("the magnitude of the result of memcmp or strcmp");
        }
        Datum::filled(&self.program.module, call.ty, &mut |_, scalar| {
            let word = Word::of(scalar.width().wrap(order as u128));
            let free = scalar.width().all_ones() >> u32::from(has_sign);
            Datum::Word(if is_free { Word { free, known: Known::NotZero, ..word } } else { word })
        })
    }

    /// Freeing a caller's memory is an event, after which its contents matter to no one.
    fn free_foreign(&mut self, name: &str, address: u64) -> RunResult<()> {
        if let Some((object, _)) = self.object_at(address)? {
            if object.is_dead {
                return undefined("a free of memory that is not allocated");
            }
            object.fill(Byte::POISON);
            object.is_dead = true;
        }
        let what = format!("a call of @{name}({})", self.pointer_text(address));
        self.record(Event::new(EventKind::Free, what, Vec::new()))
    }

    fn print(&mut self, text: &[u8]) -> RunResult<i128> {
        self.memory.reserve(text.len() as u64)?;
        self.output.extend(text);
        Ok(text.len() as i128)
    }

    fn allocate(&mut self, size: u64, align: u64) -> RunResult<u64> {
        let address = self.memory.allocate(Region::Heap, size, align)?;
        self.charge(size / 64).map(|()| address)
    }

    /// Gives what the object held.
    fn free(&mut self, address: u64) -> RunResult<Rc<Vec<Byte>>> {
        let is_on_heap = self.program.space.region(address) == Some(Region::Heap);
        match is_on_heap.then(|| self.memory.free(address)).flatten() {
            Some(object) => Ok(object.bytes),
            None if address == 0 => Ok(Rc::default()),
            None => undefined("a free of memory that is not allocated"),
        }
    }
}

fn is_deallocator(name: &str) -> bool {
    matches!(name, "free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm")
        || name.ends_with("__rust_dealloc")
}

/// The functions whose result IEEE 754 fixes.
fn math(name: &str, arguments: usize) -> Option<Intrinsic> {
    Some(match (name.strip_suffix('f').unwrap_or(name), arguments) {
        ("sqrt", 1) => Intrinsic::Sqrt,
        ("fabs", 1) => Intrinsic::FAbs,
        ("floor", 1) => Intrinsic::Floor,
        ("ceil", 1) => Intrinsic::Ceil,
        ("trunc", 1) => Intrinsic::Trunc,
        ("round", 1) => Intrinsic::Round,
        ("copysign", 2) => Intrinsic::CopySign,
        ("fmin", 2) => Intrinsic::MinNum,
        ("fmax", 2) => Intrinsic::MaxNum,
        ("fma", 3) => Intrinsic::Fma,
        _ => return None,
    })
}

/// Whether compilers know the function, and may put other calls or a constant in its place.
pub(crate) fn is_rewritable(name: &str) -> bool {
    const FAMILIES: [&str; 9] =
        ["llvm.", "str", "mem", "wcs", "__cxa_guard", "__mem", "__str", "_Zn", "_Zd"];
    const NAMES: &str = "fprintf fputs fputc fwrite putc vprintf vfprintf vsnprintf vsprintf sin cos tan asin \
        acos atan atan2 sinh cosh tanh exp exp2 exp10 expm1 log log2 log10 log1p logb pow cbrt erf fmod remainder \
        ldexp frexp modf rint nearbyint hypot atoi atol atoll isdigit isascii toascii ffs ffsl ffsll bzero bcopy \
        __cxa_atexit atexit";
    let is =
        |stem: &str| name.strip_prefix(stem).is_some_and(|rest| matches!(rest, "" | "f" | "l"));
    FAMILIES.iter().any(|start| name.starts_with(start))
        || name.contains("__rust_")
        || NAMES.split(' ').any(is)
}

/// Whether compilers know that it writes through none of its arguments, though it is declared plainly.
pub(crate) fn only_reads_arguments(name: &str) -> bool {
    const NAMES: &str = "access chmod chown getenv getpwnam lchown mkdir open opendir perror popen fdopen \
        fopen pwrite remove rename rmdir system unlink unsetenv utime utimes write atof";
    NAMES.split(' ').any(|known| known == name)
}
