//! Which addresses each function and each constant holds, from the relocations that the linker kept.

use std::collections::HashMap;
use std::ops::Range;

use wasmparser::{
    DataKind, KnownCustom, Linking, Operator, Parser, Payload, RelocationEntry, RelocationType,
    SymbolInfo, TypeRef,
};

use crate::Result;

/// What an address leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// By its index in the linked module.
    Function(usize),
    /// These bytes of the memory.
    Data(Range<usize>),
}

#[derive(Default)]
pub struct Addresses {
    in_functions: HashMap<usize, Vec<Target>>,
    /// In the order of their places in the memory.
    in_data: Vec<(usize, Target)>,
    /// The place of every constant and static.
    pub objects: Vec<Range<usize>>,
}

impl Addresses {
    pub fn read(linked: &[u8]) -> Result<Addresses> {
        let module = Linked::read(linked)?;
        if module.symbols.is_empty() {
            return Err("the module was not linked with --emit-relocs".into());
        }
        let mut addresses = Addresses::default();
        for (offset, target) in module.targets(&module.code_relocations) {
            let body = module.bodies.partition_point(|start| *start <= offset) - 1;
            addresses
                .in_functions
                .entry(module.imported_functions + body)
                .or_default()
                .push(target);
        }
        for (offset, target) in module.targets(&module.data_relocations) {
            let segment = module.segments.iter().rfind(|segment| segment.offset <= offset);
            let segment = segment.ok_or("a relocation lies before the first segment")?;
            addresses.in_data.push((segment.address + offset - segment.offset, target));
        }
        addresses.in_data.sort_by_key(|(place, _)| *place);
        for symbol in &module.symbols {
            if let Some(Target::Data(bytes)) = module.target(symbol) {
                addresses.objects.push(bytes);
            }
        }
        Ok(addresses)
    }

    pub fn in_function(&self, index: usize) -> impl Iterator<Item = &Target> {
        self.in_functions.get(&index).into_iter().flatten()
    }

    pub fn in_data(&self, bytes: &Range<usize>) -> impl Iterator<Item = &Target> {
        let index = |at: usize| self.in_data.partition_point(|(place, _)| *place < at);
        self.in_data[index(bytes.start)..index(bytes.end)].iter().map(|(_, target)| target)
    }
}

/// As much of the linker's output as that takes. Offsets count from the start of a section.
#[derive(Default)]
struct Linked<'a> {
    imported_functions: usize,
    /// The offset of each function's body.
    bodies: Vec<usize>,
    segments: Vec<Segment>,
    symbols: Vec<SymbolInfo<'a>>,
    code_relocations: Vec<RelocationEntry>,
    data_relocations: Vec<RelocationEntry>,
}

struct Segment {
    offset: usize,
    address: usize,
}

impl<'a> Linked<'a> {
    fn read(bytes: &'a [u8]) -> Result<Linked<'a>> {
        let (mut module, mut code_start) = (Linked::default(), 0);
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        module.imported_functions +=
                            usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionStart { range, .. } => code_start = range.start,
                Payload::CodeSectionEntry(body) => {
                    module.bodies.push(body.range().start - code_start);
                }
                Payload::DataSection(segments) => {
                    let start = segments.range().start;
                    for data in segments {
                        let data = data?;
                        let offset = data.range.end - data.data.len() - start;
                        module.segments.push(Segment { offset, address: address(&data.kind)? });
                    }
                }
                Payload::CustomSection(section) => {
                    module.read_custom(section.name(), section.as_known())?;
                }
                _ => {}
            }
        }
        Ok(module)
    }

    fn read_custom(&mut self, name: &str, section: KnownCustom<'a>) -> Result<()> {
        match (name, section) {
            ("reloc.CODE", KnownCustom::Reloc(section)) => {
                self.code_relocations = all(section.entries())?;
            }
            ("reloc.DATA", KnownCustom::Reloc(section)) => {
                self.data_relocations = all(section.entries())?;
            }
            (_, KnownCustom::Linking(section)) => {
                for subsection in section {
                    if let Linking::SymbolTable(symbols) = subsection? {
                        self.symbols = all(symbols)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Each with its offset. A call takes no address, and a type is no symbol.
    fn targets(&self, relocations: &[RelocationEntry]) -> impl Iterator<Item = (usize, Target)> {
        use RelocationType::{FunctionIndexLeb, TypeIndexLeb};
        let addresses =
            relocations.iter().filter(|it| !matches!(it.ty, FunctionIndexLeb | TypeIndexLeb));
        addresses.filter_map(|it| {
            Some((it.offset as usize, self.target(&self.symbols[it.index as usize])?))
        })
    }

    /// What starts as zeros is in no segment.
    fn target(&self, symbol: &SymbolInfo) -> Option<Target> {
        match symbol {
            SymbolInfo::Func { index, .. } => Some(Target::Function(*index as usize)),
            SymbolInfo::Data { symbol: Some(data), .. } => {
                let start = self.segments.get(data.index as usize)?.address + data.offset as usize;
                Some(Target::Data(start..start + data.size as usize))
            }
            _ => None,
        }
    }
}

fn address(segment: &DataKind) -> Result<usize> {
    if let DataKind::Active { offset_expr, .. } = segment
        && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
    {
        return Ok(value as usize);
    }
    Err("a segment has no fixed address".into())
}

fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<wasmparser::Result<_>>()?)
}
