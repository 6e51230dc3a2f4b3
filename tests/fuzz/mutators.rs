//! The mutations of the test suite, for libFuzzer, whose own seldom leave IR valid.

use fastrand::Rng;
use passlens_tests::mutation;
pub use passlens_tests::mutation::binary;

/// Changes the first `size` bytes of `buffer` to at most `most`, and gives their number.
pub fn mutate(
    change: fn(&[u8], &mut Rng) -> Vec<u8>,
    buffer: &mut [u8],
    size: usize,
    most: usize,
    seed: u32,
) -> usize {
    let mut random = Rng::with_seed(seed.into());
    if random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let changed = change(&buffer[..size], &mut random);
    let size = changed.len().min(most);
    buffer[..size].copy_from_slice(&changed[..size]);
    size
}

pub fn text(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    mutation::text(&String::from_utf8_lossy(bytes), random).into()
}

/// Another pipeline in the first line, or another module.
pub fn module(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let text = String::from_utf8_lossy(bytes);
    match random.u8(..3) {
        0 => mutation::with_pipeline(&text, random).into(),
        _ => mutation::text(&text, random).into(),
    }
}

/// A binary is left to libFuzzer's own mutations.
pub fn wasm(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    if !bytes.starts_with(b"\0asm") {
        return text(bytes, random);
    }
    let mut changed = bytes.to_vec();
    let size = libfuzzer_sys::fuzzer_mutate(&mut changed, bytes.len(), bytes.len());
    changed.truncate(size);
    changed
}
