//! The steps of the build that rewrite WebAssembly.

mod addresses;
mod reach;
mod split;

use std::fs;

use addresses::Addresses;
use walrus::ModuleConfig;
use wasm_bindgen_cli_support::{Bindgen, Output};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: passlens-bindgen glue MODULE FOLDER
       passlens-bindgen split MODULE FOLDER FIRST [PART=PATTERN,...]...
       passlens-bindgen strip MODULE";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [step, module, folder] if step == "glue" => write_glue(module, folder, true).map(drop),
        [step, module, folder, first, parts @ ..] if step == "split" => {
            write_pieces(module, folder, first, parts)
        }
        [step, module] if step == "strip" => strip_names(module),
        _ => Err(USAGE.into()),
    }
}

/// What `wasm-bindgen --target web` does. The library is a fifth of the command's size, and
/// `Cargo.lock` keeps it at the version of the engine's own `wasm-bindgen`.
fn write_glue(module: &str, folder: &str, demangles: bool) -> Result<Output> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    let mut output = bindgen.demangle(demangles).generate_output()?;
    for stale in ["linking", "reloc.CODE", "reloc.DATA"] {
        output.wasm_mut().customs.remove_raw(stale);
    }
    output.emit(folder)?;
    Ok(output)
}

/// Writes the glue and the whole module too.
fn write_pieces(module: &str, folder: &str, first: &str, parts: &[String]) -> Result<()> {
    let mut output = write_glue(module, folder, false)?;
    reach::label_functions(output.wasm_mut());
    let whole = output.wasm_mut().emit_wasm();
    let (mut files, mut patterns) = (vec![first], Vec::new());
    for part in parts {
        let (file, list) = part.rsplit_once('=').ok_or(USAGE)?;
        files.push(file);
        patterns.push(list.split(',').collect());
    }
    let pieces = split::split(&whole, &Addresses::read(&fs::read(module)?)?, &patterns)?;
    for (file, mut piece) in files.iter().zip(pieces) {
        piece.emit_wasm_file(file)?;
    }
    Ok(())
}

fn strip_names(module: &str) -> Result<()> {
    Ok(ModuleConfig::new()
        .generate_name_section(false)
        .parse_file(module)?
        .emit_wasm_file(module)?)
}
