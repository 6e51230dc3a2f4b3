//! The bounds on input and on work, as `docs/limits.md` states them.

/// Bytes of IR text.
pub const INPUT_BYTES: usize = 192 << 20;

/// Lines of IR text. With [`INPUT_BYTES`], it keeps a module within the 4 GiB of WebAssembly.
pub const INPUT_LINES: usize = 6_000_000;

/// Bytes of a SPIR-V binary, which is about a third of the size of its text.
pub const BINARY_BYTES: usize = 64 << 20;

/// Bytes of a pass log. Each of its dumps is held to [`INPUT_BYTES`].
pub const LOG_BYTES: u64 = 1 << 30;

/// Bytes of one remark in YAML.
pub(crate) const REMARK_BYTES: usize = 4 << 20;

/// Levels of types, constants or metadata within one another. Code that walks them may recurse.
pub const NESTING_DEPTH: usize = 200;

/// Named structs and arrays within one another.
pub const STRUCT_DEPTH: usize = 400;

/// Types within the type that `%alias = type [4 x T]` stands for, since each use is spelled out.
pub const TYPE_ALIAS_PARTS: usize = 100;

/// SPIR-V constructs within one another, as in its specification.
pub(crate) const CONSTRUCT_DEPTH: usize = 1023;

/// Messages about one text; the rest are dropped.
pub(crate) const DIAGNOSTICS: usize = 200;

/// Passes in one pipeline.
pub(crate) const PIPELINE_ROWS: usize = 1000;

/// Managers and presets within one another.
pub(crate) const PIPELINE_DEPTH: usize = 16;

/// Instructions in a function, past which inlining, unrolling and unswitching add no more.
pub const GROWN_FUNCTION_SIZE: usize = 50_000;

/// Entries of phis that `fix-irreducible` or `eliminate-multilevel-break` may add to a function,
/// beyond eight for each of its instructions.
pub const ADDED_PHI_ENTRIES: usize = 100_000;

/// Levels of loops, from the innermost, that passes work on.
pub const LOOP_LEVELS: u32 = 64;

/// Instructions that one `inline` may add to a module, beyond three times as many as it had.
pub const INLINED_INSTRUCTIONS: usize = 500_000;

/// Levels of calls inlined within one another, past which only small functions are.
pub const INLINED_LEVELS: usize = 32;

/// Blocks in a picture, of both versions together.
pub const DRAWN_BLOCKS: usize = 100_000;

/// Edges in a picture, of both versions together.
pub const DRAWN_EDGES: usize = 150_000;

/// Instructions in one run of the interpreter, unless its options say otherwise.
pub const RUN_STEPS: u64 = 1_000_000_000;

/// Calls within one another in a run.
pub const RUN_DEPTH: usize = 100_000;

/// Members of one value in a run, at all its levels.
pub const RUN_VALUE_MEMBERS: u64 = 1 << 16;

/// Members of all the constants that the code of a run mentions.
pub const RUN_CONSTANT_MEMBERS: u64 = 1 << 22;

/// Bytes of memory and output in a run.
pub(crate) const RUN_BYTES: u64 = 256 << 20;

/// The work of one proof, in propagations of the SAT solver. Making terms and gates counts too.
pub(crate) const PROOF_WORK: u64 = 4_000_000;

/// How often a proof goes round each loop, in the order that they are tried.
pub(crate) const PROOF_ITERATIONS: [u32; 3] = [2, 8, 32];
