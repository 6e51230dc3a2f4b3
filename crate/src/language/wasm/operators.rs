//! Which instructions there are, and how many values each takes and gives.

use rustc_hash::FxHashMap;

/// How many values an instruction pops, and how many it pushes.
pub(super) type Arity = (usize, usize);

macro_rules! arity {
    (arity custom) => {
        None
    };
    (arity $(memarg)? $pops:literal -> $pushes:literal) => {
        Some(($pops, $pushes))
    };
}

macro_rules! table {
    ($(@$proposal:ident $name:ident $({ $($field:tt)* })? => $visit:ident ($($arity:tt)*))*) => {
        &[$((stringify!($visit), arity!($($arity)*))),*]
    };
}

/// By the names of wasmparser's methods, such as `visit_i32_add`.
const TABLE: &[(&str, Option<(u8, u8)>)] = wasmparser::for_each_operator!(table);

/// Those that are several instructions in a binary, and so have other names in the table.
const ALIASES: [(&str, Arity); 2] = [("ref.test", (1, 1)), ("ref.cast", (1, 1))];

pub(super) struct Operators(FxHashMap<&'static str, Option<(u8, u8)>>);

impl Default for Operators {
    fn default() -> Operators {
        Operators(TABLE.iter().map(|(name, arity)| (&name["visit_".len()..], *arity)).collect())
    }
}

impl Operators {
    pub fn knows(&self, opcode: &str) -> bool {
        self.0.contains_key(&*opcode.replace('.', "_")) || self.arity(opcode).is_some()
    }

    /// `None` if it is unknown, or depends on a type or a label.
    pub fn arity(&self, opcode: &str) -> Option<Arity> {
        match self.0.get(&*opcode.replace('.', "_")) {
            Some(arity) => arity.map(|(pops, pushes)| (pops.into(), pushes.into())),
            None => ALIASES.iter().find(|(name, _)| *name == opcode).map(|(_, arity)| *arity),
        }
    }
}

/// The opcode for one that was renamed before WebAssembly 1.0.
pub(super) fn modern(opcode: &str) -> &str {
    match opcode {
        "get_local" => "local.get",
        "set_local" => "local.set",
        "tee_local" => "local.tee",
        "get_global" => "global.get",
        "set_global" => "global.set",
        "grow_memory" => "memory.grow",
        "current_memory" => "memory.size",
        _ => opcode,
    }
}

/// The bytes that a load or a store accesses, which is its alignment unless it says otherwise.
pub(super) fn natural_alignment(opcode: &str) -> Option<i128> {
    let (value_type, operation) = opcode.split_once('.')?;
    let digits = operation.trim_start_matches(|next: char| !next.is_ascii_digit());
    let bits = match digits.split(['_', '.']).next()? {
        "" if operation.ends_with("notify") => 32,
        "" => value_type.get(1..)?.parse().ok()?,
        lanes if lanes.contains('x') => 64,
        bits => bits.parse().ok()?,
    };
    Some(bits / 8)
}
