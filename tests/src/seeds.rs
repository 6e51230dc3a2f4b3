//! The project's own inputs, from which mutation tests and fuzzers start.

use passlens::manager::PassKind;

use crate::{expressions, files_ending, module, path, programs};

pub fn llvm() -> Vec<String> {
    let folders = ["files", "syntax", "../crate/src/passes/examples", "../www/src/examples"];
    texts(&folders, "ll")
}

pub fn spirv_text() -> Vec<String> {
    texts(&["shaders", "../www/src/examples"], "spvasm")
}

pub fn spirv_binary() -> Vec<Vec<u8>> {
    let encode =
        |text: &String| passlens::spirv::write_binary(&module(text)).expect("it is SPIR-V");
    spirv_text().iter().map(encode).collect()
}

/// Valid modules of both dialects, written and generated.
pub fn modules() -> Vec<String> {
    let generated = (0..4).map(programs::program).chain((0..12).map(expressions::function));
    [llvm(), spirv_text(), generated.collect()].concat()
}

/// Stretches of the page's example, and a log in the form of `spirv-opt --print-all`.
pub fn logs() -> Vec<String> {
    let example = include_str!("../../www/src/examples/clang.log");
    let lines: Vec<&str> = example.split_inclusive('\n').collect();
    let shader = include_str!("../shaders/folding.spvasm");
    let folded = crate::optimise(shader, "sccp,simplifycfg");
    let shaders = format!("; IR before pass ccp\n{shader}\n; IR after last pass\n{folded}");
    lines.chunks(160).map(<[&str]>::concat).chain([shaders]).collect()
}

/// The samples of a language that is only drawn, and its example in the page.
pub fn drawn(folder: &str, example: &str) -> Vec<Vec<u8>> {
    let samples = std::fs::read_dir(path("samples").join(folder)).expect("the folder exists");
    let mut paths: Vec<_> = samples.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.sort();
    paths.push(path("../www/src/examples").join(example));
    paths.iter().map(|path| std::fs::read(path).expect("it can be read")).collect()
}

pub fn pipelines() -> Vec<String> {
    let registry = passlens::passes::registry();
    let passes = registry.passes().map(|info| match (info.kind, info.options.first()) {
        (PassKind::Analysis, _) => format!("require<{0}>,invalidate<{0}>", info.name),
        (_, Some(option)) => format!("{}<{}=4>", info.name, option.name),
        _ => info.name.to_owned(),
    });
    let presets = registry.presets().iter().flat_map(|preset| [preset.name, preset.pipeline]);
    let nested = "module(cgscc(inline, function(sroa, loop(licm))), globaldce)";
    passes.chain(presets.chain([nested]).map(String::from)).collect()
}

fn texts(folders: &[&str], extension: &str) -> Vec<String> {
    let files = folders.iter().flat_map(|folder| files_ending(folder, extension));
    files.map(|(_, text)| text).collect()
}
