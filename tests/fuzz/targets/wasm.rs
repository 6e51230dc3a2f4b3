//! WebAssembly, as text and as a binary.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use passlens::readers;
use passlens_tests::properties;

fuzz_target!(|bytes: &[u8]| {
    if !readers::is_wasm(bytes) {
        properties::drawn("WebAssembly", &String::from_utf8_lossy(bytes));
    } else if let Ok(text) = readers::wasm_text(bytes) {
        properties::drawn("WebAssembly", &text);
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    passlens_fuzz::mutate(passlens_fuzz::wasm, buffer, size, most, seed)
});
