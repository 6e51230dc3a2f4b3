//! Text that is no IR at all.

use super::log::Moment;
use super::{LANGUAGES, start_of};

pub(super) const LOG_ADVICE: &str =
    "this is a pass log, not one module; open it as a log, or with passlens log";

/// How files of other kinds start once they are decoded, and what to do with each.
const SIGNATURES: [(&[&str], &str); 8] = [
    (
        &["BC\u{fffd}", "\u{fffd}\u{fffd}\u{17}\u{b}"],
        "this is LLVM bitcode; get its text with llvm-dis a.bc",
    ),
    (
        &["\u{7f}ELF"],
        "this is compiled code; get LLVM IR from its source with clang -S -emit-llvm a.c",
    ),
    (&["\0asm"], "this is a WebAssembly binary; give it as a file, to be compared with another"),
    (&["\u{1f}\u{fffd}"], "this is compressed with gzip; unpack it first with gunzip"),
    (&["\u{fffd}7zXZ"], "this is compressed with xz; unpack it first with unxz"),
    (&["(\u{fffd}/\u{fffd}"], "this is compressed with zstd; unpack it first with unzstd"),
    (&["BZh1", "BZh6", "BZh9"], "this is compressed with bzip2; unpack it first with bunzip2"),
    (&["PK\u{3}\u{4}"], "this is a compressed zip archive; unpack it first"),
];

/// Signs of a language, of which a line must start with or hold one, and how to get IR from it.
/// The more particular come first.
const OTHER_LANGUAGES: [(&[&str], &[&str], &str); 8] = [
    (
        &["bb.0", "tracksRegLiveness:", "successors: "],
        &[],
        "this is a part of machine IR; give it from its line '# Machine code for function' or 'name:' on",
    ),
    (
        &["local.get ", "(local.get ", "i32.const ", "(i32.const "],
        &[],
        "this is a part of WebAssembly text; give it from its line '(module' or '(func' on",
    ),
    (
        &["#version"],
        &["layout(", "gl_Position"],
        "this looks like GLSL; get SPIR-V with glslang -V a.comp -o a.spv",
    ),
    (
        &["[numthreads", "cbuffer "],
        &[": SV_"],
        "this looks like HLSL; get SPIR-V with dxc -spirv -T cs_6_0 a.hlsl -Fo a.spv",
    ),
    (
        &["@compute", "@vertex", "@fragment"],
        &[],
        "this looks like WGSL; get SPIR-V with naga a.wgsl a.spv",
    ),
    (
        &["fn ", "pub fn ", "impl ", "use std"],
        &[],
        "this looks like Rust; get LLVM IR with rustc --crate-type=lib --emit=llvm-ir a.rs",
    ),
    (
        &[
            ".text", ".globl", ".section", ".file", "mov ", "movl ", "movq ", "push ", "pushq ",
            "lea ", "stp ", "ldr ",
        ],
        &[],
        "this looks like assembly; that of x86-64, AArch64 and RISC-V is drawn, from the label of a function on",
    ),
    (
        &["#include", "int ", "void ", "static ", "typedef ", "template", "return "],
        &["return "],
        "this looks like C or C++; get LLVM IR with clang -S -emit-llvm -fno-discard-value-names a.c",
    ),
];

/// One sentence on what a text with errors is, and how to get IR from it.
pub(super) fn advice(text: &str, lacks_functions: bool) -> Option<&'static str> {
    let start = start_of(text);
    let lines: Vec<String> = start.lines().map(|line| line.trim().replace('\t', " ")).collect();
    if is_alive2(&lines) {
        return Some(
            "this is Alive2's own notation, which only resembles LLVM IR; give the .ll file that \
             Alive2 was run on",
        );
    }
    let has_code =
        |line: &String| line.starts_with("define ") && line.contains('@') || line.contains("= Op");
    if !lacks_functions {
        return None;
    } else if let Some(advice) = binary_advice(start) {
        return Some(advice);
    } else if lines.iter().any(has_code) {
        return None;
    }
    let found = OTHER_LANGUAGES.iter().find(|(starts, parts, _)| {
        lines.iter().filter(|line| !line.starts_with(';')).any(|line| {
            starts.iter().any(|start| line.starts_with(start))
                || parts.iter().any(|part| line.contains(part))
        })
    });
    found.map(|(.., advice)| *advice)
}

/// The same for the start of a file that is no text.
pub(crate) fn binary_advice(text: &str) -> Option<&'static str> {
    let start = start_of(text);
    let has_signature =
        |signatures: &[&str]| signatures.iter().any(|first| start.starts_with(first));
    if let Some((_, advice)) = SIGNATURES.iter().find(|(signatures, _)| has_signature(signatures)) {
        return Some(advice);
    }
    let zeros = start.bytes().filter(|byte| *byte == 0).count();
    (zeros * 3 > start.len()).then_some(
        "this has zero bytes, as UTF-16 without a byte-order mark does; save it as UTF-8",
    )
}

/// Whether a text starts like a log of several dumps.
pub fn is_log(text: &str) -> bool {
    LANGUAGES.iter().any(|language| {
        let count = |text| {
            let banners = language.log.banners(text).into_iter();
            banners.filter(|(_, banner)| banner.moment != Moment::Announced).count()
        };
        !language.log.banners(start_of(text)).is_empty() && count(text) > 1
    })
}

/// It puts `=>` between the two versions, and numbers values as `%#0`.
fn is_alive2(lines: &[String]) -> bool {
    let is_sign = |line: &String| {
        line == "=>" || line.starts_with("%#") || line.starts_with("Transformation ")
    };
    lines.iter().any(is_sign) && lines.iter().any(|line| line.contains('%'))
}
