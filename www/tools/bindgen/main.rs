//! What `wasm-bindgen --target web` does. The library is a fifth of the command's size, and
//! `Cargo.lock` keeps it at the version of the engine's own `wasm-bindgen`.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, flags @ ..] = &arguments[..] else {
        return Err("usage: passlens-bindgen MODULE FOLDER [--remove-name-section]".into());
    };
    let removes_names = flags.iter().any(|flag| flag == "--remove-name-section");
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.remove_name_section(removes_names).generate(folder)?)
}
