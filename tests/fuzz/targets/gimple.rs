//! GIMPLE.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use passlens_tests::properties;

fuzz_target!(|bytes: &[u8]| {
    properties::drawn("GIMPLE", &String::from_utf8_lossy(bytes));
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    passlens_fuzz::mutate(passlens_fuzz::text, buffer, size, most, seed)
});
