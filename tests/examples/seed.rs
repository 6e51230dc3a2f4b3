//! Writes the project's own inputs to `tests/fuzz/corpus`, for the fuzz targets to start from.

use passlens_tests::{path, seeds};

fn main() -> std::io::Result<()> {
    write("llvm", &seeds::llvm())?;
    write("spirv_text", &seeds::spirv_text())?;
    write("spirv_binary", &seeds::spirv_binary())?;
    write("log", &seeds::logs())?;
    write("mlir", &seeds::drawn("mlir", "mlir.log"))?;
    write("rust_mir", &seeds::drawn("rust_mir", "rust-mir.log"))?;
    write("gimple", &seeds::drawn("gimple", "gimple.log"))?;
    write("wasm", &seeds::drawn("wasm", "wasm.log"))?;
    write("assembly", &seeds::drawn("assembly", "assembly-after.s"))?;
    write("pipeline", &seeds::pipelines())?;
    write("optimise", &seeds::modules())
}

fn write(target: &str, seeds: &[impl AsRef<[u8]>]) -> std::io::Result<()> {
    let folder = path("fuzz/corpus").join(target);
    std::fs::create_dir_all(&folder)?;
    let mut numbered = seeds.iter().enumerate();
    numbered
        .try_for_each(|(index, seed)| std::fs::write(folder.join(format!("seed-{index}")), seed))
}
