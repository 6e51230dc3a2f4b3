//! Shortens demangled names as far as they can still be told apart.

use rustc_hash::FxHashMap;

/// The template arguments of a name that is no longer than this are never left out.
const SHORT_BYTES: usize = 40;

/// What the standard libraries spell out, and what programmers write.
const ALIASES: [(&str, &str); 6] = [
    ("std::__cxx11::", "std::"),
    ("std::__1::", "std::"),
    ("[abi:cxx11]", ""),
    ("std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"),
    ("std::basic_string<char, std::char_traits<char>, std::allocator<char>>", "std::string"),
    ("std::basic_ostream<char, std::char_traits<char> >", "std::ostream"),
];

/// How much of a name is shown. Each shows more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// `std::vector<…>::push_back`
    Path,
    /// `std::vector<…>::push_back(std::pair<…> const&)`
    Parameters,
    /// One level of template arguments.
    Arguments,
    /// Two levels.
    InnerArguments,
    Whole,
}

const DETAILS: [Detail; 5] =
    [Detail::Path, Detail::Parameters, Detail::Arguments, Detail::InnerArguments, Detail::Whole];

/// Each name with the least detail, from `least` on, that tells it from the others. Equal names
/// stay equal.
pub(crate) fn shortened(names: &[&str], least: Detail) -> Vec<String> {
    let mut labels = vec![String::new(); names.len()];
    let mut open: Vec<usize> = (0..names.len()).collect();
    for detail in DETAILS.into_iter().skip(least as usize) {
        for &index in &open {
            labels[index] = form(names[index], detail);
        }
        // For each label, the name that has it, or `None` if several do.
        let mut holders = FxHashMap::<&str, Option<&str>>::default();
        for (label, name) in labels.iter().zip(names) {
            holders.entry(label).or_insert(Some(name)).take_if(|holder| holder != name);
        }
        open.retain(|index| holders[&*labels[*index]].is_none());
    }
    labels
}

/// Whether `wanted` is a name with any detail. Spaces do not count, since demanglers differ in them.
pub(super) fn is_form_of(whole: &str, wanted: &str) -> bool {
    let signs = |text: &str| text.replace(' ', "");
    let forms = DETAILS.into_iter().map(|detail| form(whole, detail));
    let wanted = signs(wanted);
    forms.chain([path(whole).to_owned()]).any(|form| signs(&form) == wanted)
}

fn form(whole: &str, detail: Detail) -> String {
    let aliased =
        || ALIASES.iter().fold(whole.to_owned(), |text, (long, short)| text.replace(long, short));
    match detail {
        Detail::Path => elided(path(&aliased()), 0),
        Detail::Parameters => elided(&aliased(), 0),
        Detail::Arguments => elided(&aliased(), 1),
        Detail::InnerArguments => elided(&aliased(), 2),
        Detail::Whole => whole.to_owned(),
    }
}

/// Without the parameters, and the qualifiers after them.
fn path(name: &str) -> &str {
    let end = name.trim_end_matches(['&', ' ']).trim_end_matches("volatile").trim_end();
    let end = end.trim_end_matches("const").trim_end();
    let mut depth = 0;
    for (at, sign) in end.char_indices().rev() {
        depth += i32::from(sign == ')') - i32::from(sign == '(');
        if depth == 0 {
            return if sign == '(' && at > 0 { &name[..at] } else { name };
        }
    }
    name
}

/// With `…` for the template arguments that lie deeper than `levels`.
fn elided(name: &str, levels: usize) -> String {
    if name.len() <= SHORT_BYTES {
        return name.to_owned();
    }
    // For each open bracket, whether it holds arguments. In Rust's `<T as Trait>::f` it does not.
    let (mut short, mut open, mut depth) = (String::new(), Vec::new(), 0);
    for (at, sign) in name.char_indices() {
        let before = &name[..at];
        let is_operator = |before: &str| {
            before.ends_with('-') || before.trim_end_matches(['<', '=', '>']).ends_with("operator")
        };
        if sign == '>' && !is_operator(before) {
            depth -= usize::from(open.pop() == Some(true));
        }
        if depth <= levels {
            short.push(sign);
        }
        if sign == '<' && !is_operator(before) {
            let holds_arguments = at > 0 && !before.ends_with(['<', '&']);
            open.push(holds_arguments);
            depth += usize::from(holds_arguments);
            short.extend((holds_arguments && depth == levels + 1).then_some('…'));
        }
    }
    if open.is_empty() { short } else { name.to_owned() }
}
