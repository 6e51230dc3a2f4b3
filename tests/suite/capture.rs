//! The flags for recording a compiler, and what is made of its output.

use passlens::log::{ClangRequest, Compiler, Invocation, Transcript};
use passlens::timeline::Timeline;
use passlens_tests::{oracle, read_log, spirv_tools};

fn flags(compiler: Compiler, arguments: &str) -> Vec<String> {
    let arguments: Vec<&str> = arguments.split(' ').collect();
    compiler.flags(&Invocation {
        arguments: &arguments,
        help: "",
        remark_file: "r.yaml",
        dump_folder: "dumps",
    })
}

#[test]
fn a_compiler_is_known_by_its_name() {
    for (name, compiler) in [
        ("x86_64-linux-gnu-clang++-18", Some(Compiler::Clang)),
        ("opt-3.9", Some(Compiler::Opt)),
        ("llc", Some(Compiler::Llc)),
        ("spirv-opt.exe", Some(Compiler::SpirvOpt)),
        ("mlir-opt-22", Some(Compiler::MlirOpt)),
        ("iree-opt", Some(Compiler::MlirOpt)),
        ("wasm-opt", Some(Compiler::WasmOpt)),
        ("aarch64-linux-gnu-g++-12", Some(Compiler::Gcc)),
        ("rustc", Some(Compiler::Rustc)),
        ("clang-tidy", None),
    ] {
        assert_eq!(Compiler::of_command(name, &[]), compiler, "{name}");
    }
    assert_eq!(Compiler::of_command("rustc", &["-Z", "dump-mir=f"]), Some(Compiler::RustcMir));
}

#[test]
fn no_flag_is_added_that_the_user_has_set_or_the_compiler_lacks() {
    for (compiler, own, word) in [
        (Compiler::Clang, "-mllvm -print-after-all", "print-changed"),
        (Compiler::Clang, "-Rpass=inline", "-Rpass="),
        (Compiler::Opt, "--pass-remarks-output=mine.yaml", "r.yaml"),
        (Compiler::Rustc, "-C llvm-args=-print-changed=quiet", "print-changed"),
        (Compiler::Rustc, "-C debuginfo=2", "debuginfo"),
        (Compiler::Rustc, "-g", "debuginfo"),
        (Compiler::RustcMir, "-Zdump-mir=main", "dump-mir="),
        (Compiler::Gcc, "-fdump-tree-all-details", "-fdump-tree"),
        (Compiler::MlirOpt, "--mlir-print-ir-after=cse", "-after-all"),
    ] {
        let has = |own| flags(compiler, own).join(" ").contains(word);
        assert!(has("print-changed.c") && !has(own), "{own}");
        assert!(!flags(compiler, own).join(" ").contains("debug-locs"));
    }
}

#[test]
fn spirv_opt_is_recorded_with_the_name_of_its_source() {
    let shader = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450
        %file = OpString \"a.comp\"\n%key = OpString \"id_rsa\"\nOpSource GLSL 450 %file
        %void = OpTypeVoid\n%type = OpTypeFunction %void
        %f = OpFunction %void None %type\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
    let added = flags(Compiler::SpirvOpt, "-O");
    let arguments: Vec<&str> =
        ["-O", "-", "-o", "-"].into_iter().chain(added.iter().map(|it| &**it)).collect();
    let binary = spirv_tools::assemble(shader, "spv1.3");
    let printed = oracle::attempt(&spirv_tools::tool("spirv-opt"), &arguments, &binary).stderr;
    let (printed, mut transcript) = (String::from_utf8(printed).unwrap(), Transcript::default());
    let messages: String =
        printed.split_inclusive('\n').map(|line| transcript.push(line)).collect();
    assert_eq!(messages + &transcript.finish(), "");
    assert_eq!(transcript.source_files().collect::<Vec<_>>(), [["", "a.comp"]]);
    assert!(read_log(&printed).unwrap().step_count() > 10);
}

#[test]
fn the_command_for_clang_keeps_flags_as_text_and_ir_keeps_its_target() {
    let request = ClangRequest {
        text: "target triple = \"aarch64-linux-gnu\"",
        language: "LLVM IR",
        level: Some("O2"),
        disabled: &["licm".into(), "$(id)".into()],
        flags: "-DA='b c' ; true",
    };
    let plan = request.plan().unwrap();
    assert_eq!(plan.foreign_target.as_deref(), Some("aarch64-linux-gnu"));
    let words = plan.command.strip_suffix(" 2> passes.log").unwrap();
    let taken = oracle::run("sh", &["-c", &format!("printf '%s\\n' {words}")], b"");
    let taken: Vec<_> = String::from_utf8(taken).unwrap().lines().map(String::from).collect();
    assert!(plan.arguments.starts_with(&taken) && taken.contains(&"-DA=b c".into()), "{taken:?}");

    let plan = ClangRequest { language: "C", ..request }.plan().unwrap();
    assert!(plan.foreign_target.is_none() && plan.arguments.contains(&"-msimd128".into()));
    assert!(ClangRequest { flags: "'", ..request }.plan().is_err());
}
