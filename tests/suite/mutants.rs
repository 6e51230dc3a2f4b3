//! The fuzz targets' properties, on seeded mutations of the project's own inputs.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use passlens_tests::{mutation, properties, seeds};

#[test]
fn mutants_of_llvm_ir() {
    check_texts(&seeds::llvm(), 1200, properties::text);
}

#[test]
fn mutants_of_spirv_assembly() {
    check_texts(&seeds::spirv_text(), 400, properties::text);
}

#[test]
fn mutants_of_spirv_binaries() {
    let change = |bytes: &Vec<u8>, random: &mut Rng| mutation::binary(bytes, random);
    check(&seeds::spirv_binary(), 600, change, |bytes| properties::binary(bytes));
}

#[test]
fn mutants_of_logs() {
    check_texts(&seeds::logs(), 100, properties::log);
}

#[test]
fn mutants_of_pipelines() {
    check_texts(&seeds::pipelines(), 400, properties::pipeline);
}

#[test]
fn valid_mutants_stay_valid_under_any_pipeline() {
    let change = |text: &String, random: &mut Rng| {
        mutation::with_pipeline(&mutation::text(text, random), random)
    };
    check(&seeds::modules(), 800, change, |text| properties::optimise(text));
}

fn check_texts(seeds: &[String], count: u64, property: fn(&str) -> bool) {
    check(seeds, count, |text, random| mutation::text(text, random), |text| property(text));
}

fn check<T: Debug>(
    seeds: &[T],
    count: u64,
    change: impl Fn(&T, &mut Rng) -> T,
    property: impl Fn(&T) -> bool,
) {
    let mut valid = 0;
    for (number, seed) in (0..count).zip(seeds.iter().cycle()) {
        let mut random = Rng::with_seed(number);
        let mut mutant = change(seed, &mut random);
        while random.u8(..3) == 0 {
            mutant = change(&mutant, &mut random);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| property(&mutant)));
        valid += u64::from(outcome.unwrap_or_else(|_| panic!("mutant {number}: {mutant:?}")));
    }
    assert!(valid * 20 > count && valid < count, "{valid} of {count} mutants are valid");
}
