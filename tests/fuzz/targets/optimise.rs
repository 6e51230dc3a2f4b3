//! Valid modules under any pipeline.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use passlens_tests::properties;

fuzz_target!(|bytes: &[u8]| {
    properties::optimise(&String::from_utf8_lossy(bytes));
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    passlens_fuzz::mutate(passlens_fuzz::module, buffer, size, most, seed)
});
