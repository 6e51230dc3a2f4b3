//! The names of one LLVM pass: its class in a log, its name in `-passes`, and the one in its remarks.

/// The classes whose name in a pipeline is not just their own, without `Pass` and in lower case.
const PIPELINE_NAMES: [(&str, &str); 36] = [
    ("AlwaysInlinerPass", "always-inline"),
    ("ArgumentPromotionPass", "argpromotion"),
    ("BreakCriticalEdgesPass", "break-crit-edges"),
    ("ConstantHoistingPass", "consthoist"),
    ("ConstantMergePass", "constmerge"),
    ("ControlHeightReductionPass", "chr"),
    ("CorrelatedValuePropagationPass", "correlated-propagation"),
    ("DeadArgumentEliminationPass", "deadargelim"),
    ("EliminateAvailableExternallyPass", "elim-avail-extern"),
    ("EntryExitInstrumenterPass", "ee-instrument"),
    ("ForceFunctionAttrsPass", "forceattrs"),
    ("HotColdSplittingPass", "hotcoldsplit"),
    ("IndVarSimplifyPass", "indvars"),
    ("InferFunctionAttrsPass", "inferattrs"),
    ("InlinerPass", "inline"),
    ("InstructionNamerPass", "instnamer"),
    ("LoopFullUnrollPass", "loop-unroll-full"),
    ("LoopFusePass", "loop-fusion"),
    ("LoopIdiomRecognizePass", "loop-idiom"),
    ("LoopLoadEliminationPass", "loop-load-elim"),
    ("LoopStrengthReducePass", "loop-reduce"),
    ("LowerExpectIntrinsicPass", "lower-expect"),
    ("MemProfRemoveInfo", "memprof-remove-attributes"),
    ("MergeFunctionsPass", "mergefunc"),
    ("MergedLoadStoreMotionPass", "mldst-motion"),
    ("ModuleInlinerPass", "module-inline"),
    ("NameAnonGlobalPass", "name-anon-globals"),
    ("PostOrderFunctionAttrsPass", "function-attrs"),
    ("PromotePass", "mem2reg"),
    ("RegToMemPass", "reg2mem"),
    ("ReversePostOrderFunctionAttrsPass", "rpo-function-attrs"),
    ("SinkingPass", "sink"),
    ("StraightLineStrengthReducePass", "slsr"),
    ("UnifyFunctionExitNodesPass", "mergereturn"),
    ("VerifierPass", "verify"),
    ("WarnMissedTransformationsPass", "transform-warning"),
];

/// The passes that sign their remarks with a name which is none of their own.
const REMARK_NAMES: [(&str, &[&str]); 8] = [
    ("inline", &["always-inline", "module-inline"]),
    ("licm", &["lnicm"]),
    ("loop-delete", &["loop-deletion"]),
    ("loop-unroll", &["loop-unroll-full"]),
    ("openmp-opt", &["openmp-opt-cgscc"]),
    ("regalloc", &["greedy"]),
    ("SLP", &["slp-vectorizer"]),
    ("loop-accesses", &["loop-vectorize", "loop-distribute"]),
];

/// Whether a pass of a timeline has this name: `LoopVectorizePass` is also `loop-vectorize`, and
/// `Greedy Register Allocator (greedy)` is also `greedy`. Case and hyphens do not count.
pub fn is_pass_called(pass: &str, wanted: &str) -> bool {
    let wanted = plain(wanted);
    names(pass).any(|name| name == wanted)
}

/// Whether one of the names of a pass holds what has been typed so far.
pub fn pass_name_holds(pass: &str, typed: &str) -> bool {
    let typed = plain(typed);
    names(pass).any(|name| name.contains(&typed))
}

/// Whether a remark with this signature can come from the pass.
pub(super) fn signs_as(pass: &str, signature: &str) -> bool {
    let others = REMARK_NAMES.iter().filter(|(name, _)| *name == signature);
    is_pass_called(pass, signature)
        || others.flat_map(|(_, passes)| *passes).any(|other| is_pass_called(pass, other))
        || signature.ends_with("isel") && selects_instructions(pass)
        || signature == "asm-printer" && pass.contains("Assembly Printer")
}

/// Whether it is the first pass of a back end that works on machine IR.
pub(super) fn selects_instructions(pass: &str) -> bool {
    pass.contains("Instruction Selection") || pass.contains("IRTranslator")
}

fn names(pass: &str) -> impl Iterator<Item = String> {
    let class = pass.split('<').next().unwrap_or(pass);
    let bracketed = pass.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let (title, flag) = bracketed.or(pass.split_once(": ")).unwrap_or((class, class));
    let stem = class.rsplit("::").next().unwrap_or(class);
    let listed = PIPELINE_NAMES.iter().filter(move |(listed, _)| *listed == stem);
    let spellings = [pass, title, flag, stem, stem.strip_suffix("Pass").unwrap_or(stem)];
    spellings.into_iter().chain(listed.map(|(_, name)| *name)).map(plain)
}

fn plain(name: &str) -> String {
    name.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
