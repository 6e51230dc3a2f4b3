//! Hashes that decide results, and so must be 64 bits wide and the same on every machine.

pub(crate) fn mix(sum: u64, next: u64) -> u64 {
    let mixed = (sum.rotate_left(23) ^ next).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ mixed >> 29
}

pub(crate) fn of_text(text: &str) -> u64 {
    of_bytes(text.as_bytes())
}

pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let sum =
        words.iter().fold(bytes.len() as u64, |sum, word| mix(sum, u64::from_le_bytes(*word)));
    mix(sum, rest.iter().fold(0, |last, byte| last << 8 | u64::from(*byte)))
}
