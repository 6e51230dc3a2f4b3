//! Ids for types and constants, and declarations for those that passes made.

use rustc_hash::FxHashMap;

use super::super::grammar;
use super::super::names::{self, Taken};
use super::instructions::format;
use crate::ir::{Constant, ConstantKind, GlobalId, Id, Module, Record, Term, Type, TypeKind};

pub(in super::super) struct Declarer<'m> {
    module: &'m Module,
    pub(super) taken: Taken,
    types: FxHashMap<Type, Id>,
    constants: FxHashMap<Constant, Id>,
    /// Each after those that it uses.
    pub(super) added: Vec<Record>,
}

impl<'m> Declarer<'m> {
    pub(crate) fn new(module: &'m Module) -> Declarer<'m> {
        Declarer {
            module,
            taken: Taken::default(),
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            added: Vec::new(),
        }
    }

    pub(crate) fn global(&self, id: GlobalId) -> Id {
        let name = self.module.global_name(id);
        match self.module.declarations().globals.get(&id) {
            Some((source, given)) if *given == name => source.clone(),
            _ => self.module.context().bare_name(name).into(),
        }
    }

    pub(crate) fn ty(&mut self, ty: Type) -> Id {
        if let Some(id) = self.module.declarations().type_ids.get(&ty).or(self.types.get(&ty)) {
            return id.clone();
        }
        let record = match *self.module.context().type_kind(ty) {
            TypeKind::Void => Record::new("OpTypeVoid", []),
            TypeKind::Integer(1) => Record::new("OpTypeBool", []),
            TypeKind::Integer(bits) => Record::new("OpTypeInt", [bits, 0].map(Term::number)),
            TypeKind::Vector { element, length, .. } => {
                Record::new("OpTypeVector", [Term::Id(self.ty(element)), Term::number(length)])
            }
            TypeKind::Pointer { space, pointee: Some(pointee) } => {
                let class =
                    grammar::kind("StorageClass").numbered(space).map_or("", |entry| entry.name);
                Record::new("OpTypePointer", [Term::word(class, space), Term::Id(self.ty(pointee))])
            }
            _ => return "unknown".into(),
        };
        let id = self.add(record);
        self.types.insert(ty, id.clone());
        id
    }

    pub(crate) fn constant(&mut self, constant: Constant) -> Id {
        if let Some(id) =
            self.module.declarations().constant_ids.get(&constant).or(self.constants.get(&constant))
        {
            return id.clone();
        }
        let context = self.module.context();
        let ty = context.constant_type(constant);
        let mut record = match context.constant_kind(constant) {
            ConstantKind::Global(id) => return self.global(*id),
            ConstantKind::Declared(id) => return context.text(*id).into(),
            ConstantKind::Integer(0) if ty == Type::I1 => Record::new("OpConstantFalse", []),
            ConstantKind::Integer(_) if ty == Type::I1 => Record::new("OpConstantTrue", []),
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => {
                Record::new("OpConstant", [format(self.module, ty).term(*bits as u64)])
            }
            ConstantKind::Zero => Record::new("OpConstantNull", []),
            ConstantKind::Aggregate(members) => Record::new(
                "OpConstantComposite",
                members.iter().map(|member| Term::Id(self.constant(*member))),
            ),
            _ => Record::new("OpUndef", []),
        };
        record.ty = Some(self.ty(ty));
        let id = self.add(record);
        self.constants.insert(constant, id.clone());
        id
    }

    fn add(&mut self, record: Record) -> Id {
        let friendly = &self.module.declarations().friendly;
        let name = names::describe(&record, &|id| friendly.get(id).unwrap_or(id).clone());
        let id = self.taken.claim(name.as_deref().unwrap_or("composite"));
        self.added.push(Record { result: Some(id.clone()), ..record });
        id
    }
}
