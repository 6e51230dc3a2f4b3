//! Friendly names for ids that are only numbers, in the manner of `spirv-dis`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Id, Record, Term};

/// Names made of other names are cut here, since nested types would double them at each level.
const LONGEST: usize = 120;

pub(super) fn is_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}

/// From `OpName`, a built-in, an entry point, or what a type or a constant is.
pub(super) fn friendly(records: &[Record]) -> FxHashMap<Id, Id> {
    let mut taken = Taken::default();
    taken.ids.extend(records.iter().filter_map(|record| record.result.clone()));
    let mut names = FxHashMap::<Id, Id>::default();
    let is_entry = |record: &&Record| record.name.contains("EntryPoint");
    for record in
        records.iter().filter(|record| !is_entry(record)).chain(records.iter().filter(is_entry))
    {
        let (target, name) = match record.name {
            "OpName" => (record.id(0), Some(record.text(1).into_owned())),
            "OpGraphEntryPointARM" => (record.id(0), Some(record.text(1).into_owned())),
            "OpEntryPoint" => (record.id(1), Some(record.text(2).into_owned())),
            "OpDecorate" if record.spelling(1) == "BuiltIn" => {
                (record.id(0), Some(format!("gl_{}", record.spelling(2))))
            }
            _ => (
                record.result.as_ref(),
                describe(record, &|id| names.get(id).unwrap_or(id).clone()),
            ),
        };
        if let Some((target, name)) = target.zip(name)
            && is_number(target)
            && !names.contains_key(target)
        {
            names.insert(target.clone(), taken.claim(&name));
        }
    }
    names
}

/// What to call a type, a constant or an import.
pub(super) fn describe(record: &Record, name_of: &dyn Fn(&Id) -> Id) -> Option<String> {
    let part = |index: usize| match record.terms.get(index) {
        Some(Term::Id(id)) => name_of(id),
        _ => record.spelling(index).into(),
    };
    let ty = || record.ty.as_ref().map(name_of).unwrap_or_default();
    Some(match record.name {
        "OpExtInstImport" => record.text(0).into_owned(),
        "OpTypeVoid" => "void".into(),
        "OpTypeBool" => "bool".into(),
        "OpTypeInt" => {
            let sign = if record.bits(1) == Some(0) { "u" } else { "" };
            let widths = [(8, "char"), (16, "short"), (32, "int"), (64, "long")];
            format!("{sign}{}", widths.iter().find(|(bits, _)| record.bits(0) == Some(*bits))?.1)
        }
        "OpTypeFloat" if record.terms.len() > 1 => part(1).to_ascii_lowercase(),
        "OpTypeFloat" => {
            let widths = [(16, "half"), (32, "float"), (64, "double")];
            widths.iter().find(|(bits, _)| record.bits(0) == Some(*bits))?.1.into()
        }
        "OpTypeVector" => format!("v{}{}", part(1), part(0)),
        "OpTypeMatrix" => format!("mat{}{}", part(1), part(0)),
        "OpTypeArray" => format!("_arr_{}_{}", part(0), part(1)),
        "OpTypeRuntimeArray" => format!("_runtimearr_{}", part(0)),
        "OpTypePointer" => format!("_ptr_{}_{}", part(0), part(1)),
        "OpTypeStruct" => format!("_struct_{}", record.result.as_ref()?),
        "OpTypeFunction" => format!("_fn_{}", part(0)),
        "OpConstantTrue" => "true".into(),
        "OpConstantFalse" => "false".into(),
        "OpConstant" => format!("{}_{}", ty(), part(0).replace('-', "n")),
        "OpConstantNull" => format!("{}_null", ty()),
        "OpUndef" => format!("{}_undef", ty()),
        "OpConstantComposite" if record.terms.len() <= 4 => {
            let short =
                |name: Id| name.split_once('_').map_or(&*name, |(_, value)| value).to_owned();
            (0..record.terms.len())
                .fold(ty().to_string(), |all, index| all + "_" + &short(part(index)))
        }
        _ => return None,
    })
}

/// The ids in use.
#[derive(Default)]
pub(super) struct Taken {
    pub ids: FxHashSet<Id>,
    counts: FxHashMap<String, u32>,
}

impl Taken {
    /// A free id that is as close to `wanted` as may be, and is not a number.
    pub(crate) fn claim(&mut self, wanted: &str) -> Id {
        let mut base = plain(wanted);
        if is_number(&base) {
            base.insert(0, '_');
        }
        let (mut id, count) = (Id::from(&*base), self.counts.entry(base.clone()).or_default());
        while !self.ids.insert(id.clone()) {
            id = format!("{base}_{count}").into();
            *count += 1;
        }
        id
    }
}

/// `name` in the characters that an id may have.
pub(super) fn plain(name: &str) -> String {
    name.chars()
        .take(LONGEST)
        .map(|character| if character.is_ascii_alphanumeric() { character } else { '_' })
        .collect()
}
