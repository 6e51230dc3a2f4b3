//! Text that is no IR at all.

use super::log::banners;

/// Signs of a language, of which a line must start with or hold one, and how to get IR from it.
/// The more particular come first.
const LANGUAGES: [(&[&str], &[&str], &str); 9] = [
    (
        &["# Machine code for", "tracksRegLiveness:", "body: "],
        &[],
        "this is machine IR, which is shown only within a pass log; LLVM IR comes from clang -S -emit-llvm a.c",
    ),
    (
        &["func.func", "llvm.func", "module {", "module attributes", "\"builtin.module\""],
        &["= arith."],
        "this looks like MLIR; lower it to the LLVM dialect, then get LLVM IR with mlir-translate --mlir-to-llvmir a.mlir",
    ),
    (
        &["(module", "(func"],
        &[],
        "this looks like WebAssembly text; get LLVM IR from its source with clang --target=wasm32 -S -emit-llvm a.c",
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
        "this looks like assembly; add -emit-llvm to clang -S, or --emit=llvm-ir to rustc, to get LLVM IR",
    ),
    (
        &["#include", "int ", "void ", "static ", "typedef ", "template", "return "],
        &["return "],
        "this looks like C or C++; get LLVM IR with clang -S -emit-llvm -fno-discard-value-names a.c",
    ),
];

/// One sentence on what the text is, and how to get IR from it.
pub(crate) fn advice(text: &str) -> Option<&'static str> {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    if start.starts_with("BC\u{fffd}") || start.starts_with("\u{fffd}\u{fffd}\u{17}\u{b}") {
        return Some("this is LLVM bitcode; get its text with llvm-dis a.bc");
    }
    if start.starts_with("\u{7f}ELF") || start.starts_with("\0asm") {
        return Some(
            "this is compiled code; get LLVM IR from its source with clang -S -emit-llvm a.c",
        );
    }
    if start.bytes().filter(|byte| *byte == 0).count() * 3 > start.len() {
        return Some(
            "this has zero bytes, as UTF-16 without a byte-order mark does; save it as UTF-8",
        );
    }
    if is_log(text) {
        return Some("this is a pass log, not one module; open it as a log, or with passlens log");
    }
    let lines: Vec<String> = start.lines().map(|line| line.trim().replace('\t', " ")).collect();
    if lines.iter().any(|line| line.starts_with("define ") && line.contains('@')) {
        return None;
    }
    let found = LANGUAGES.iter().find(|(starts, parts, _)| {
        let code = lines.iter().filter(|line| !line.starts_with(';'));
        code.into_iter().any(|line| {
            starts.iter().any(|own| line.starts_with(own))
                || parts.iter().any(|own| line.contains(own))
        })
    });
    found.map(|(.., advice)| *advice)
}

/// Whether a text starts like a log of several dumps.
pub fn is_log(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    banners(start).next().is_some() && banners(text).nth(1).is_some()
}
