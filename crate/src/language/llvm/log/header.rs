//! A header for a function of which a log has only the body.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::super::keywords;
use super::body::locals;
use super::fingerprint::code;

/// No function has more unnamed parameters.
const MOST_PARAMETERS: u32 = 1 << 10;

/// The parameters are the values that the body uses and does not define, with the types of their uses.
pub(super) fn inferred(name: &str, body: &str) -> String {
    let lines: Vec<&str> = body.lines().map(code).filter(|line| !line.trim().is_empty()).collect();
    let defined: FxHashSet<&str> = lines.iter().filter_map(|line| defined_name(line)).collect();
    let mut types = IndexMap::<&str, &str, FxBuildHasher>::default();
    for line in &lines {
        for local in locals(line).filter(|local| !defined.contains(&line[local.clone()])) {
            if let Some(ty) = type_before(&line[..local.start - 1], &line[local.end..]) {
                types.entry(&line[local]).or_insert(ty);
            }
        }
    }
    // Unnamed parameters take the numbers below that of the entry block.
    let lacks_label = lines.first().is_some_and(|line| line.starts_with(' '));
    let lowest = defined.iter().filter_map(|name| name.parse::<u32>().ok()).min();
    let highest = types.keys().filter_map(|name| name.parse::<u32>().ok()).max();
    let count = match lowest {
        Some(lowest) => lowest.saturating_sub(lacks_label.into()),
        None => highest.map_or(0, |highest| highest.saturating_add(1)),
    };
    let numbered = (0..count.min(MOST_PARAMETERS))
        .map(|number| format!("{} %{number}", types.get(&*number.to_string()).unwrap_or(&"ptr")));
    let named = types.iter().filter(|(name, _)| name.parse::<u32>().is_err());
    let parameters: Vec<String> =
        numbered.chain(named.map(|(name, ty)| format!("{ty} %{name}"))).collect();
    let result = lines.iter().find_map(|line| leading_type(line.trim().strip_prefix("ret ")?));
    format!("define {} @\"{name}\"({}) {{", result.unwrap_or("void"), parameters.join(", "))
}

fn defined_name(line: &str) -> Option<&str> {
    match line.trim().strip_prefix('%') {
        Some(assignment) => Some(assignment.split_once(" = ")?.0),
        None => line.trim_end().strip_suffix(':'),
    }
}

/// The type of the value between `front` and `back`. `None` if it is a block or a named type.
fn type_before<'t>(front: &'t str, back: &str) -> Option<&'t str> {
    let is_source = back.starts_with(" ]") && front.contains(" phi ");
    if front.ends_with("label ")
        || is_source
        || back.starts_with([' ', '*']) && !back.starts_with(" to ")
    {
        return None;
    }
    // The second operand of a sum, and each of a phi, has the type that was given first.
    let operand = front.rsplit([',', '(']).next().unwrap_or_default();
    let is_access =
        [" alloca ", " load ", " getelementptr "].iter().any(|word| front.contains(word));
    first_type(operand).or_else(|| if is_access { None } else { first_type(front) })
}

fn first_type(text: &str) -> Option<&str> {
    let starts = [0].into_iter().chain(text.match_indices(' ').map(|(space, _)| space + 1));
    starts.into_iter().find_map(|start| leading_type(&text[start..]))
}

fn leading_type(text: &str) -> Option<&str> {
    let end = match text.as_bytes().first()? {
        b'<' => text.find('>')? + 1,
        b'{' => text.find('}')? + 1,
        _ => {
            let word = text.split(' ').next()?;
            let is_type = keywords::starts_type(word.trim_end_matches('*'));
            let space = text.strip_prefix("ptr addrspace(").and_then(|_| text.find(')'));
            is_type.then(|| space.map_or(word.len(), |close| close + 1))?
        }
    };
    Some(&text[..end])
}
