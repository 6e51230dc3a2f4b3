//! The argument of `--buffer`.

use passlens::interpreter::Buffer;

/// The most words that `VALUE*COUNT` may stand for.
const MOST_WORDS: usize = 1 << 22;

pub fn parse(text: &str) -> Result<Buffer, &'static str> {
    buffer(text).ok_or("expected SET.BINDING=WORDS with at most 4194304 words, as in 0.1=7,-2,0*16")
}

fn buffer(text: &str) -> Option<Buffer> {
    let (place, list) = text.split_once('=')?;
    let (set, binding) = place.split_once('.').unwrap_or(("0", place));
    let mut words = Vec::new();
    for item in list.split(',').map(str::trim) {
        let (word, count) = item.split_once('*').unwrap_or((item, "1"));
        let word = word.parse().or(word.parse().map(i32::cast_unsigned)).ok()?;
        let length = words.len().checked_add(count.parse().ok()?)?;
        if length > MOST_WORDS {
            return None;
        }
        words.resize(length, word);
    }
    Some(Buffer { set: set.parse().ok()?, binding: binding.parse().ok()?, words })
}
