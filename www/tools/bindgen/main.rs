//! The steps of the build that rewrite WebAssembly.

mod split;

use std::error::Error;
use std::fs;

use walrus::ModuleConfig;
use wasm_bindgen_cli_support::Bindgen;

const USAGE: &str = "usage: passlens-bindgen glue MODULE FOLDER
       passlens-bindgen split MODULE FIRST=KEPT,... [PART=PATTERN,...]...
       passlens-bindgen strip MODULE";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [step, module, folder] if step == "glue" => write_glue(module, folder),
        [step, module, pieces @ ..] if step == "split" => write_pieces(module, pieces),
        [step, module] if step == "strip" => strip_names(module),
        _ => Err(USAGE.into()),
    }
}

/// What `wasm-bindgen --target web` does. The library is a fifth of the command's size, and
/// `Cargo.lock` keeps it at the version of the engine's own `wasm-bindgen`.
fn write_glue(module: &str, folder: &str) -> Result<(), Box<dyn Error>> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}

fn write_pieces(module: &str, pieces: &[String]) -> Result<(), Box<dyn Error>> {
    let (mut files, mut patterns) = (Vec::new(), Vec::new());
    for piece in pieces {
        let (file, list) = piece.rsplit_once('=').ok_or(USAGE)?;
        files.push(file);
        patterns.push(list.split_terminator(',').map(String::from).collect::<Vec<_>>());
    }
    let (kept, parts) = patterns.split_first().ok_or(USAGE)?;
    let plan = split::Plan { parts: parts.to_vec(), kept: kept.clone() };
    for (file, bytes) in files.iter().zip(split::split(&fs::read(module)?, &plan)?) {
        fs::write(file, bytes)?;
    }
    Ok(())
}

fn strip_names(module: &str) -> Result<(), Box<dyn Error>> {
    Ok(ModuleConfig::new()
        .generate_name_section(false)
        .parse_file(module)?
        .emit_wasm_file(module)?)
}
