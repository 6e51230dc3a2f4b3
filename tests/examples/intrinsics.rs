//! Writes `crate/src/ir/intrinsics.txt` from the `IntrinsicImpl.inc` of LLVM's headers:
//!
//! ```text
//! cargo run -p passlens-tests --example intrinsics < IntrinsicImpl.inc > intrinsics.txt
//! ```
//!
//! Each target-independent intrinsic is listed. A target has thousands, so those get the fewest
//! prefixes that tell them apart, and only those that touch no memory keep their promises.

use std::collections::{BTreeMap, BTreeSet};

const TARGETS: &str = "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 \
    spv ve wasm x86 xcore";

/// Splitting a coroutine and unwinding give these more meaning than their attributes say.
const LEFT_OUT: &[&str] = &["coro.", "eh.sjlj.", "seh."];

const KEPT_ATTRIBUTES: &str =
    "Convergent NoCallback NoDuplicate NoReturn NoUnwind Speculatable WillReturn";

/// What the engine assumes of a name that is not listed.
const WORST: &str = "convergent";

/// A name in its parts between the dots, and its attributes.
type Entry<'a> = (Vec<&'a str>, String);

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    let sets = attribute_sets(&text);
    let (mut listed, mut of_targets) = (Vec::new(), Vec::<Entry>::new());
    for line in section(&text, "IntrinsicsToAttributesMap[] = {", "};").lines() {
        let Some((numbers, name)) = line.split_once(", // llvm.") else { continue };
        let set = numbers.split_whitespace().next().and_then(|set| set.parse::<usize>().ok());
        let attributes = set.and_then(|set| sets.get(set)).cloned().unwrap_or_default();
        let parts: Vec<&str> = name.split('.').collect();
        if TARGETS.split(' ').any(|target| target == parts[0]) {
            of_targets.push((parts, coarsened(attributes).join("; ")));
        } else if !LEFT_OUT.iter().any(|prefix| name.starts_with(prefix)) {
            listed.push((attributes.join("; "), name.to_owned()));
        }
    }
    of_targets.sort();
    listed.extend(below(&of_targets, 0, WORST));

    let mut classes = BTreeMap::<String, Vec<String>>::new();
    for (attributes, name) in listed {
        classes.entry(attributes).or_default().push(name);
    }
    for (attributes, names) in classes {
        println!("{}\n{}", format!("= {attributes}").trim_end(), names.join("\n"));
    }
}

fn section<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).expect("the input is IntrinsicImpl.inc");
    rest.split(end).next().unwrap_or(rest)
}

/// The function attributes that have each number, as IR spells them.
fn attribute_sets(text: &str) -> Vec<Vec<String>> {
    let cases = section(text, "static AttributeSet getIntrinsicFnAttributeSet", "\n}");
    let spelled = |case: &str| {
        let has = |key: &&str| case.contains(&format!("Attribute::{key})"));
        let keys = KEPT_ATTRIBUTES.split(' ').filter(has).map(str::to_lowercase);
        keys.chain(case.lines().find(|line| line.contains("// ArgMem:")).map(memory)).collect()
    };
    cases.split("  case ").skip(1).map(spelled).collect()
}

/// From `// ArgMem: Ref, InaccessibleMem: NoModRef, ...` to `memory(argmem: read)`.
fn memory(comment: &str) -> String {
    let (mut arguments, mut inaccessible, mut other) = (0, 0, 0);
    for (place, access) in comment.split(", ").filter_map(|entry| entry.split_once(": ")) {
        let bits = ["NoModRef", "Ref", "Mod"].iter().position(|word| *word == access).unwrap_or(3);
        match place.trim_start_matches([' ', '/']) {
            "ArgMem" => arguments = bits,
            "InaccessibleMem" => inaccessible = bits,
            _ => other |= bits,
        }
    }
    let words = ["none", "read", "write", "readwrite"];
    let mut entries = vec![words[other].to_owned()];
    for (place, bits) in [("argmem", arguments), ("inaccessiblemem", inaccessible)] {
        if bits != other {
            entries.push(format!("{place}: {}", words[bits]));
        }
    }
    format!("memory({})", entries.join(", "))
}

/// An operand of a target's load or store can make it volatile, so its promises are not kept.
fn coarsened(mut attributes: Vec<String>) -> Vec<String> {
    let has = |key: &str| attributes.iter().any(|attribute| attribute == key);
    let is_pure = has("memory(none)") && has("nounwind") && has("willreturn");
    if has("noduplicate") {
        return vec![WORST.to_owned(), "noduplicate".to_owned()];
    }
    attributes.retain(|key| key == WORST || is_pure && key != "nocallback");
    attributes
}

/// The fewest prefixes longer than `depth` that give `entries` their attributes, where a name that
/// none matches gets `inherited`.
fn below(entries: &[Entry], depth: usize, inherited: &str) -> Vec<(String, String)> {
    let groups = entries.chunk_by(|a, b| a.0[depth] == b.0[depth]);
    groups.flat_map(|group| cover(group, depth + 1, inherited)).collect()
}

/// The same for entries that share their first `depth` parts, which may be a prefix too.
fn cover(entries: &[Entry], depth: usize, inherited: &str) -> Vec<(String, String)> {
    let (exact, longer) = entries.split_at(usize::from(entries[0].0.len() == depth));
    let is_convergent = |(_, attributes): &Entry| attributes.contains(WORST);
    let choices: BTreeSet<&str> = match exact {
        // A target's name alone promises nothing, since other versions of LLVM have other
        // intrinsics.
        _ if depth == 1 => [if longer.iter().any(is_convergent) { WORST } else { "" }].into(),
        [(_, attributes)] => [attributes.as_str()].into(),
        _ => longer.iter().map(|(_, attributes)| attributes.as_str()).chain([inherited]).collect(),
    };
    let with = |attributes: &str| {
        let prefix = format!("{}*", entries[0].0[..depth].join("."));
        let here = (attributes != inherited).then(|| (attributes.to_owned(), prefix));
        here.into_iter().chain(below(longer, depth, attributes)).collect::<Vec<_>>()
    };
    choices.into_iter().map(with).min_by_key(Vec::len).unwrap_or_default()
}
