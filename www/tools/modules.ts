// The table of WebAssembly modules. Only the engine's first piece is needed for a first picture.

/** Each becomes a module with its own memory. */
export const crates = ["passlens-web", "passlens-prover", "passlens-readers"];

/** Pieces of the names of functions: of some Rust items, and of methods of `Session`. */
const within = (parent: string, names: string) => names.split(" ").map((it) => `${parent}::${it}`);
const methods = (names: string) => names.split(" ").map((it) => `session_${it} `);

/**
 * The API has the engine whole. The site has it in parts, which load at their first call. A part
 * has the functions that it names, and the code and the constants that only they lead to.
 */
export const parts = {
  running: [
    ...["passlens::interpreter::", "Workbench::report"],
    ...methods("test obligation conclude rewrites execute report review render"),
  ],
  spirv: [
    ...within(
      "language::spirv",
      "lister lower lift binary read print text::Parser grammar::TABLES",
    ),
    ...["simplifycfg::structured", "analysis::constructs", "verifier::spirv_types", "eval::spirv"],
  ],
  names: ["cpp_demangle::", "rustc_demangle::"],
  msvc: ["msvc_demangler::"],
  logs: [
    ...within("LogFormat", "split link with_header clue remarks function_ fingerprint splicer"),
    ...within("LogFormat", "for_reading call_promises trailer former_names source_file file_order"),
    ...within("LogFormat", "late_remark_start"),
    ...["log::reader::LogReader::"],
    ...methods("continueLog finishLog opening logRows excerpt checkRemarks planClang checkLogSize"),
    ...methods("dumpOrder dumpHeadings disassemble compareWith stepsFor steps sizes passesCalled"),
  ],
  languages: [
    ...within("language", "machine::MachineReader machine::read"),
    ...within("language", "gimple::is_gimple assembly::detection::is_assembly"),
  ],
  matching: [
    ...["diff::matcher::pair", "Workbench::of_two_functions", "Workbench::between"],
    ...methods("compare locateCompared showWithoutRun"),
  ],
  map: ["Drawing::map ", "render::map::"],
  passes: [
    ...within("passes", "inline ipsccp function_attrs globaldce metrics tailcallelim instnamer"),
    ...within("passes", "loop_rotate loop_unroll loop_deletion simple_loop_unswitch reassociate"),
    ...within("passes", "single_return break_constant_expr eliminate_multilevel_break reg2mem"),
    ...within("passes", "lower_switch fix_irreducible break_crit_edges"),
    ...within("analysis", "liveness call_graph"),
  ],
  questions: [
    ...["language::print ", "language::print_function ", "ssa::call_graph", "Timeline::history"],
    ...["str::to_lowercase", "strsim::"],
    ...methods("sourceCode sourceLine overlay inspect trace textDiff document"),
    ...methods("follow search sightings remarks optimised print binary locate neighbour place"),
    ...methods("nearestOptPasses definition"),
  ],
};
