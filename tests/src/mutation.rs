//! Small random changes that know about lines, tokens and words, so that many results stay valid.

use std::ops::Range;

use fastrand::Rng;
use passlens::manager::PassKind;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "3", "7", "8", "31", "32", "63", "64", "127", "-128", "129", "255", "65535",
    "1073741823", "2147483647", "-2147483648", "4294967295", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551615", "170141183460469231731687303715884105727",
];

#[rustfmt::skip]
const TYPES: &[&str] = &[
    "i1", "i8", "i17", "i64", "i128", "i129", "i8388608", "half", "double", "x86_fp80", "ptr",
    "ptr addrspace(1)", "<2 x i32>", "<3 x i1>", "<2 x ptr>", "<vscale x 2 x i32>",
    "<4294967295 x i8>", "{}", "{ i32, ptr }", "[0 x i8]", "[4294967296 x {}]",
    "[1152921504606846975 x i8]", "token", "void",
];

const VALUES: &[&str] = &["undef", "poison", "zeroinitializer", "null", "true", "false"];

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\"", "\\", "(", ")", "{", "}", "<", ">", "[", "]", ",", ";", "=", ":", "*", "!", "#", "%", "@",
    "\n", "\r", "\0", "é", "\u{a0}", "\u{feff}", "😀", "/*", "```", "<b>&amp;",
];

/// Changes one thing in IR, assembly, a log or a pipeline.
pub fn text(text: &str, random: &mut Rng) -> String {
    let lines = pieces(text, |character| character == '\n');
    let tokens =
        pieces(text, |character| character.is_whitespace() || "()[]{}<>,=;:*".contains(character));
    let (Some(line), Some(token)) = (random.choice(&lines), random.choice(&tokens)) else {
        return pick(FRAGMENTS, random).into();
    };
    let (line, token, old) = (line.clone(), token.clone(), &text[token.clone()]);
    let other_line = &text[lines[random.usize(..lines.len())].clone()];
    let similar =
        tokens.iter().map(|range| &text[range.clone()]).filter(|token| class(token) == class(old));
    let relative = pick(&similar.collect::<Vec<_>>(), random);
    let extreme = match class(old) {
        '0' => pick(NUMBERS, random),
        'i' => pick(TYPES, random),
        '%' => pick(&[VALUES, &NUMBERS[..4]].concat(), random),
        _ => relative,
    };
    let (place, new) = match random.u8(..20) {
        0..3 => (line, String::new()),
        3 => (line.start..line.start, format!("{other_line}\n")),
        4 => (line.start..line.start, format!("{}\n", renamed(other_line, random))),
        5 => (token.start..text.len(), String::new()),
        6 => (token.start..token.start, pick(FRAGMENTS, random).into()),
        7 => (token, String::new()),
        8..10 => return replace_all(text, &tokens, old, extreme),
        10..14 => (token, extreme.into()),
        _ => (token, relative.into()),
    };
    [&text[..place.start], &new, &text[place.end..]].concat()
}

/// Puts a random pipeline in the first line, as `; passes: PIPELINE`.
pub fn with_pipeline(text: &str, random: &mut Rng) -> String {
    let registry = passlens::passes::registry();
    let transforms = registry.passes().filter(|info| info.kind == PassKind::Transform);
    let names: Vec<&str> = transforms.map(|info| info.name).chain(["default"]).collect();
    let passes: Vec<&str> = (0..random.usize(1..8)).map(|_| pick(&names, random)).collect();
    let old = if text.starts_with("; passes: ") { text.split_once('\n') } else { None };
    format!("; passes: {}\n{}", passes.join(","), old.map_or(text, |(_, rest)| rest))
}

/// Changes one word of a SPIR-V binary, or a few in a row.
pub fn binary(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut words: Vec<u32> =
        bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    if words.is_empty() {
        return 0x0723_0203u32.to_le_bytes().into();
    }
    let [at, other] = [(); 2].map(|()| random.usize(..words.len()));
    // If `at` starts an instruction, this is all of it.
    let run = at..words.len().min(at + (words[at] >> 16).clamp(1, 16) as usize);
    match random.u8(..8) {
        0 => _ = words.drain(run),
        1 => _ = words.splice(at..at, words[run].to_vec()),
        2 => words[at] = [0, 1, 0xffff, 0x3f_ffff, 1 << 31, u32::MAX][random.usize(..6)],
        3 => words[at] ^= 1 << random.u8(..32),
        4 | 5 => words[at] = words[at].wrapping_add_signed(random.i32(-3..=3)),
        _ => words[at] = words[other],
    }
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn pick<'a>(choices: &[&'a str], random: &mut Rng) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// The stretches between separators that are not empty.
fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let place = |piece: &str| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        start..start + piece.len()
    };
    text.split(is_separator).filter(|piece| !piece.is_empty()).map(place).collect()
}

/// Tokens of one class can often stand for one another.
fn class(token: &str) -> char {
    match token.as_bytes() {
        [b'0'..=b'9' | b'-', ..] => '0',
        [b'i', b'0'..=b'9', ..] | b"ptr" | b"float" | b"double" => 'i',
        [sigil @ (b'%' | b'@' | b'!' | b'#' | b'"' | b'O'), ..] => char::from(*sigil),
        _ => 'a',
    }
}

/// A copy of an instruction that defines another name.
fn renamed(line: &str, random: &mut Rng) -> String {
    match line.split_once(" = ") {
        Some((_, rest)) => format!("  %v{} = {rest}", random.u8(..)),
        None => line.into(),
    }
}

fn replace_all(text: &str, tokens: &[Range<usize>], old: &str, new: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for token in tokens.iter().filter(|token| &text[(*token).clone()] == old) {
        result.extend([&text[done..token.start], new]);
        done = token.end;
    }
    result + &text[done..]
}
