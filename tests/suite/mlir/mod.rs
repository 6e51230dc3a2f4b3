//! MLIR as `mlir-opt` prints it and as people write it, judged by `mlir-opt`.

mod faults;
mod logs;
mod texts;

use passlens_tests::oracle;

const REGIONS: &str = include_str!("../../programs/regions.mlir");
const MODULES: &str = include_str!("../../programs/modules.mlir");
const DIALECTS: &str = include_str!("../../samples/mlir/dialects.mlir");
const ANNOTATIONS: &str = include_str!("../../samples/mlir/annotations.mlir");
const LOCATIONS: &str = include_str!("../../samples/mlir/locations.mlir");

fn opt(source: &str, flags: &[&str]) -> String {
    String::from_utf8(oracle::run("mlir-opt-22", flags, source.as_bytes())).unwrap()
}

/// What `mlir-opt` prints on standard error.
fn printed_log(source: &str, flags: &[&str]) -> String {
    String::from_utf8(oracle::attempt("mlir-opt-22", flags, source.as_bytes()).stderr).unwrap()
}
