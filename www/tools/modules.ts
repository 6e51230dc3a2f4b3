// The table of WebAssembly modules. Only the engine's first piece is needed for a first picture.

/** Each becomes a module with its own memory. */
export const crates = ["passlens-web", "passlens-prover", "passlens-readers"];

/** Patterns, which bindgen/split.rs explains: for some Rust modules, and for methods of `Session`. */
const within = (parent: string, names: string) =>
  names.split(" ").map((it) => `${parent}::${it}::`);
const methods = (names: string) => names.split(" ").map((it) => `session_${it} `);

/** The API has the engine whole. The site has it in parts, which load at their first call. */
export const engine = {
  file: "web/pkg/passlens_web_bg.wasm",
  /** A part has the functions that its patterns match, and what only they call. */
  parts: {
    running: [
      ...["@passlens::interpreter::", "passlens::verdict::", "::report::"],
      ...methods("test obligation conclude rewrites execute report"),
    ],
    spirv: ["language::spirv::", "@spirv::print_", "@spirv::lister::", "@spirv::lower::"],
    names: ["@cpp_demangle::", "@msvc_demangler::", "@rustc_demangle::"],
    logs: [
      ...["::log::", "@::log::definitions::", "saphyr_parser::"],
      ...["passlens::reader::", "passlens_web::readers::"],
      ...within("language", "machine mlir rust_mir gimple wasm assembly"),
      ...methods("continueLog finishLog opening logRows excerpt checkRemarks planClang"),
      ...methods(
        "dumpOrder dumpHeadings disassemble compareWith stepsFor steps sizes passesCalled",
      ),
    ],
    matching: ["@diff::matcher::pair"],
    map: ["@Drawing>::map", "@render::map::"],
    passes: [
      ...within("passes", "inline metrics loop_rotate loop_unroll simple_loop_unswitch"),
      ...within("passes", "single_return break_constant_expr"),
      ...within("@passes", "eliminate_multilevel_break lower_switch"),
    ],
    questions: [
      ...["workbench::search::", "@workbench::needle::", "@ssa::call_graph::"],
      ...within("@language", "print print_function"),
      ...methods("sourceCode sourceLine overlay review inspect trace textDiff document render"),
      ...methods("follow search sightings remarks optimised print binary locate neighbour"),
    ],
  },
  /** Every text is put to the first three. Equal drops are merged, so their names say nothing. */
  kept: ["::banners::", "is_machine_ir", "spirv::text::is_assembly", "@drop_in_place"],
};
