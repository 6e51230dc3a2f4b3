//! A module without a `datalayout` has the sizes that `opt` gives it.

use passlens_tests::{module, optimise, oracle};

const TRIPLES: &str = "unknown-unknown-unknown i386 i686-pc-linux-gnu i686-apple-darwin \
    i686-pc-windows-msvc i686-pc-windows-gnu i686-w64-mingw32 i686-pc-elfiamcu i686-unknown-uefi \
    x86_64-pc-linux-gnu x86_64-apple-macosx14.0.0 x86_64-unknown-linux-gnux32 x86_64-linux-gnux32 \
    amd64-pc-windows-msvc aarch64-linux-gnu aarch64_be-none-elf arm64-apple-ios17 \
    arm64_32-apple-watchos aarch64-unknown-linux-gnu_ilp32 arm-none-eabi armeb-unknown-linux-gnueabi \
    armv7-apple-ios armv7k-apple-watchos armv7-unknown-netbsd armv7-unknown-netbsd-eabihf \
    thumbv7em-apple-darwin thumbv8m.main-none-eabi armv7eb-unknown-linux armv7-apple-none-macho \
    powerpc-unknown-linux-gnu powerpc-ibm-aix powerpcle-unknown-linux powerpc64-unknown-linux-gnu \
    powerpc64le-unknown-linux-gnu ppc64-ibm-aix7.2 powerpc64-scei-lv2 mips-unknown-linux-gnu \
    mipsel-sony-psp mips64-unknown-linux-gnuabi64 mips64el-unknown-linux-gnuabin32 mipsisa32r6el \
    mipsisa64r6-unknown-linux-gnu riscv32-unknown-elf riscv64-unknown-linux-gnu riscv64be \
    loongarch32 loongarch64 sparc sparcel sparcv9-sun-solaris s390x-ibm-linux s390x-ibm-zos \
    wasm32-unknown-unknown wasm32-unknown-emscripten wasm64-unknown-wasi nvptx-nvidia-cuda \
    nvptx64-nvidia-cuda amdgcn-amd-amdhsa r600 spir spir64-unknown-unknown spirv32 \
    spirv64v1.3-unknown-unknown spirv64-amd-amdhsa spirv-unknown-vulkan1.3-compute \
    dxil-pc-shadermodel6.3-library avr msp430 m68k hexagon lanai bpfel bpfeb xcore xtensa arc csky ve";

const TYPES: &str = "i1;i8;i16;i24;i32;i64;i128;i256;half;float;double;x86_fp80;fp128;ptr;\
    ptr addrspace(1);ptr addrspace(3);ptr addrspace(5);ptr addrspace(6);ptr addrspace(7);\
    ptr addrspace(10);ptr addrspace(270);<2 x i8>;<3 x i8>;<3 x i16>;<2 x i32>;<3 x float>;\
    <4 x i32>;<3 x i64>;<8 x i32>;<16 x i32>;<64 x i32>;{ i8 };{ i8, i64, i8 }";

/// Byte order, address spaces, and the size and the alignment of each type.
fn measures(text: &str) -> Vec<String> {
    let module = module(text);
    let layout = module.data_layout();
    let mut found = vec![format!("big-endian: {}", layout.is_big_endian())];
    let function = module.function(module.find("f").unwrap()).unwrap();
    found.push(format!("code in {}", function.header().address_space));
    for (name, parameter) in TYPES.split(';').zip(function.parameters()) {
        let space = module.context().address_space(parameter.ty);
        let pointer = space.map(|space| (layout.index_bits(space), layout.is_integral(space)));
        let (size, align) = (module.allocation_size(parameter.ty), module.alignment(parameter.ty));
        found.push(format!("{name}: {size:?} {align:?} {pointer:?}"));
    }
    found
}

#[test]
fn a_triple_implies_the_layout_that_opt_infers() {
    let mut wrong = Vec::new();
    for triple in TRIPLES.split_whitespace() {
        let text =
            format!("target triple = \"{triple}\"\ndeclare void @f({})", TYPES.replace(';', ", "));
        let completed = oracle::run("opt-22", &["-S"], text.as_bytes());
        let pairs = measures(&text).into_iter().zip(measures(&String::from_utf8_lossy(&completed)));
        let differing = pairs.filter(|(ours, theirs)| ours != theirs);
        wrong.extend(differing.map(|(ours, theirs)| format!("{triple}: {ours}, not {theirs}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_a_layout_leaves_out_is_as_in_llvm() {
    for layout in ["", "E", "e-p:32:32", "i64:64-f80:32", "i16:32-a:32-v128:32"] {
        for ty in TYPES.split(';') {
            let start = format!("target datalayout = \"{layout}\"\n");
            let module = module(&format!("{start}declare void @f({ty})"));
            let ty_id = module.function(module.find("f").unwrap()).unwrap().parameters()[0].ty;
            let ours = module.alignment(ty_id).unwrap().bytes();
            let load = format!("{start}define void @f(ptr %p) {{\nload {ty}, ptr %p\nret void\n}}");
            let theirs = oracle::run("opt-22", &["-S"], load.as_bytes());
            let theirs = String::from_utf8_lossy(&theirs);
            assert!(theirs.contains(&format!("align {ours}\n")), "{ours} in {theirs}");
        }
    }
}

#[test]
fn byte_order_comes_from_the_layout_or_the_triple_and_is_never_guessed() {
    let first_byte = |header: &str| {
        let text = format!(
            "{header}
             define i8 @f() {{
               %slot = alloca i16
               store i16 258, ptr %slot
               %byte = load i8, ptr %slot
               ret i8 %byte
             }}"
        );
        let output = optimise(&text, "sroa,gvn,instcombine");
        output.split("ret i8 ").nth(1).unwrap().lines().next().unwrap().to_owned()
    };
    assert_eq!(first_byte(""), "2");
    assert_eq!(first_byte("target triple = \"s390x-ibm-linux\""), "1");
    assert_eq!(first_byte("target datalayout = \"\"\ntarget triple = \"mips\""), "1");
    assert_eq!(first_byte("target triple = \"mips\"\ntarget datalayout = \"e\""), "2");
    assert_eq!(first_byte("target triple = \"vax-dec-ultrix\""), "%byte");
}
