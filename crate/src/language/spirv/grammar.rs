//! Look-ups in `grammar.txt`, which `www/tools/grammar.ts` generates from Khronos's files.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The instructions of a set, or the enumerants of an operand kind.
#[derive(Default)]
pub(super) struct Table {
    pub name: &'static str,
    pub is_mask: bool,
    is_set: bool,
    entries: Vec<Entry>,
    by_name: FxHashMap<&'static str, usize>,
    by_value: FxHashMap<u32, usize>,
}

pub(super) struct Entry {
    pub name: &'static str,
    pub value: u32,
    pub class: &'static str,
    /// Kinds with spaces between them. `?` and `*` are quantifiers, and `+` makes a pair.
    pub operands: &'static str,
}

static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let (mut tables, mut class) = (Vec::<Table>::new(), "");
    for line in include_str!("grammar.txt").lines() {
        let mut words = line.splitn(3, ' ');
        let [first, second, rest] = [(); 3].map(|()| words.next().unwrap_or(""));
        match (first, tables.last_mut()) {
            ("=", _) => {
                let (is_mask, is_set) = (second == "mask", second == "set");
                tables.push(Table { name: rest, is_mask, is_set, ..Table::default() });
                class = "";
            }
            (":", _) => class = second,
            (_, None) => {}
            (names, Some(table)) => {
                let (value, index) =
                    (second.parse().expect("it is generated"), table.entries.len());
                table.by_name.extend(names.split(',').map(|name| (name, index)));
                table.by_value.entry(value).or_insert(index);
                let name = names.split(',').next().unwrap_or(names);
                table.entries.push(Entry { name, value, class, operands: rest });
            }
        }
    }
    tables
});

pub(super) fn core() -> &'static Table {
    &TABLES[0]
}

pub(super) fn kind(name: &str) -> &'static Table {
    let found = TABLES.iter().find(|table| !table.is_set && table.name == name);
    found.expect("the grammar defines each kind that it uses")
}

/// The set that an `OpExtInstImport` names, in any of its versions.
pub(super) fn extended_set(import: &str) -> Option<&'static Table> {
    TABLES[1..].iter().find(|table| table.is_set && import.starts_with(table.name))
}

/// The class of an instruction of the core set.
pub(super) fn class(opcode: &str) -> &'static str {
    core().named(opcode).map_or("", |entry| entry.class)
}

impl Table {
    pub(crate) fn named(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(name).map(|index| &self.entries[*index])
    }

    pub(crate) fn numbered(&self, value: u32) -> Option<&Entry> {
        self.by_value.get(&value).map(|index| &self.entries[*index])
    }

    /// What to add to a message about a name that is not in the table.
    pub(crate) fn hint(&self, wrong: &str) -> String {
        let wrong = wrong[..wrong.floor_char_boundary(80)].to_ascii_lowercase();
        let distance =
            |entry: &Entry| strsim::levenshtein(&entry.name.to_ascii_lowercase(), &wrong);
        let nearest = self.entries.iter().map(|entry| (distance(entry), entry.name)).min();
        nearest
            .filter(|(distance, _)| *distance <= 2)
            .map_or_else(String::new, |(_, name)| format!(" (did you mean {name}?)"))
    }
}
