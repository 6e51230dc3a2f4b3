//! The function attributes that LLVM gives an intrinsic, whatever its declaration says.
//!
//! `tests/examples/intrinsics.rs` generates `intrinsics.txt`. There a line `= attributes` holds for
//! the names below it, and `name*` stands for every intrinsic of a target that starts so.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Attribute, Attributes, Context, Symbol};

#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    pub attributes: Attributes,
    /// False if only the start of the name is listed. It may then be an intrinsic of another
    /// version of LLVM, so a promise counts only if the declaration makes it too.
    pub is_exact: bool,
    /// The argument that says whether its accesses are volatile.
    pub volatile_flag: Option<usize>,
}

static TABLE: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let (mut table, mut attributes) = (FxHashMap::default(), "");
    for line in include_str!("intrinsics.txt").lines() {
        match line.strip_prefix('=') {
            Some(heading) => attributes = heading,
            None => _ = table.insert(line, attributes),
        }
    }
    table
});

impl Context {
    /// `None` unless the name starts with `llvm.`.
    pub(super) fn intrinsic_listing(&self, name: Symbol) -> Option<Listing> {
        let base = self.text(name).strip_prefix("llvm.")?;
        let mut cache = self.attributes.listings.borrow_mut();
        Some(*cache.entry(name).or_insert_with(|| self.look_up(base)))
    }

    fn look_up(&self, name: &str) -> Listing {
        let exact = without_types(name).find_map(|base| TABLE.get_key_value(base));
        let by_prefix = || prefixes(name).find_map(|prefix| TABLE.get(&*format!("{prefix}*")));
        let spelled = exact.map(|(_, attributes)| attributes).or_else(by_prefix);
        let spellings = spelled.unwrap_or(&"convergent").split(';').map(str::trim);
        let list: Vec<Attribute> = spellings
            .filter(|spelling| !spelling.is_empty())
            .map(|spelling| self.spelled_attribute(spelling))
            .collect();
        Listing {
            attributes: self.intern_attributes(&list),
            is_exact: exact.is_some(),
            volatile_flag: exact.and_then(|(base, _)| volatile_flag(base)),
        }
    }
}

/// The name, and then what stands before each of its dots, longest first.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    const LONGEST_LISTED: usize = 200;
    let ends = name.rmatch_indices('.').map(|(end, _)| &name[..end]);
    std::iter::once(name).chain(ends).filter(|prefix| prefix.len() <= LONGEST_LISTED)
}

/// The prefixes after which only types follow. A suffix that spells a type has a digit.
fn without_types(name: &str) -> impl Iterator<Item = &str> {
    prefixes(name).take_while(|prefix| {
        let mut suffixes = name[prefix.len()..].split('.').skip(1);
        suffixes.all(|suffix| suffix.contains(|c: char| c.is_ascii_digit()))
    })
}

fn volatile_flag(name: &str) -> Option<usize> {
    match name {
        "matrix.column.major.load" => Some(2),
        "memcpy"
        | "memcpy.inline"
        | "memmove"
        | "memset"
        | "memset.inline"
        | "experimental.memset.pattern"
        | "matrix.column.major.store" => Some(3),
        _ => None,
    }
}
