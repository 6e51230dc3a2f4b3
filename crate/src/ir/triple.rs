//! The data layout that a target triple implies, as far as it decides sizes and address spaces.
//!
//! It follows what `opt` 22 infers. Preferred alignments and entries that repeat a default are left
//! out.

const SEGMENTS: &str = "p270:32:32-p271:32:32-p272:64:64";
const WIDE: &str = "i64:64-i128:128";
const GPU_VECTORS: &str = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512";
const AMDGCN_POINTERS: &str = "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32\
    -p8:128:128:128:48-p9:192:256:256:32-ni:7:8:9";

/// The vendor, the system and the environment. Their order varies, and versions follow their names.
struct Platform<'a>(&'a str);

impl Platform<'_> {
    fn is(&self, names: &[&str]) -> bool {
        self.0.split('-').any(|part| names.iter().any(|name| part.starts_with(name)))
    }

    fn is_darwin(&self) -> bool {
        self.is(&["darwin", "macos", "ios", "tvos", "watchos", "xros", "visionos"])
            || self.is(&["bridgeos", "driverkit"])
    }

    fn is_mach_o(&self) -> bool {
        self.is_darwin() || self.is(&["macho"])
    }
}

/// `None` for an architecture that we do not know.
pub(super) fn layout(triple: &str) -> Option<String> {
    let (architecture, rest) = triple.split_once('-').unwrap_or((triple, ""));
    let platform = Platform(rest);
    let is = |prefix: &str| architecture.starts_with(prefix);
    let fixed = match architecture {
        "" | "unknown" => "",
        "i386" | "i486" | "i586" | "i686" | "i786" | "i886" | "i986" => {
            return Some(x86_32(&platform));
        }
        "x86_64" | "x86_64h" | "amd64" => return Some(x86_64(&platform)),
        "aarch64" | "aarch64_be" | "aarch64_32" | "arm64" | "arm64_32" | "arm64e" | "arm64ec" => {
            return Some(aarch64(architecture, &platform));
        }
        _ if is("arm") || is("thumb") || is("xscale") => return arm(architecture, &platform),
        _ if is("powerpc") || is("ppc") || is("ppu") => return powerpc(architecture, &platform),
        _ if is("mips") => return mips(architecture, &platform),
        _ if is("spir") => return spir(architecture, &platform),
        "amdgcn" => return Some(format!("{AMDGCN_POINTERS}-i64:64-{GPU_VECTORS}-A5-G1")),
        "r600" => return Some(format!("p:32:32-i64:64-{GPU_VECTORS}-A5-G1")),
        "wasm32" | "wasm64" => {
            let pointer = if architecture == "wasm32" { "p:32:32-" } else { "" };
            let quad = if platform.is(&["emscripten"]) { "-f128:64" } else { "" };
            return Some(format!("{pointer}p10:8:8-p20:8:8-{WIDE}{quad}-ni:1:10:20"));
        }
        "nvptx" => "p:32:32-i64:64-i128:128-i256:256",
        "nvptx64" => "p6:32:32-i64:64-i128:128-i256:256",
        _ if architecture == "dxil" || is("dxilv") => "p:32:32-i1:32-i64:64-v48:16-v96:32-v192:64",
        "riscv32" | "loongarch32" | "hexagon" | "xtensa" => "p:32:32-i64:64",
        "riscv32be" | "lanai" => "E-p:32:32-i64:64",
        "riscv64" | "loongarch64" | "bpf" | "bpfel" | "bpf_le" => WIDE,
        "riscv64be" | "bpfeb" | "bpf_be" | "sparcv9" | "sparc64" => "E-i64:64-i128:128",
        "sparc" => "E-p:32:32-i64:64-i128:128-f128:64",
        "sparcel" => "p:32:32-i64:64-i128:128-f128:64",
        "s390x" | "systemz" if platform.is(&["zos"]) => "E-p1:32:32-i64:64-f128:64-v128:64-a:8",
        "s390x" | "systemz" => "E-i64:64-f128:64-v128:64-a:8",
        "avr" => "P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8",
        "msp430" => "p:16:16-i32:16-i64:16-f32:16-f64:16",
        "m68k" => "E-p:32:16-i32:16",
        "arc" | "xcore" => "p:32:32-f64:32",
        "csky" => "p:32:32-f64:32-v64:32-v128:32",
        "ve" => "i64:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64",
        _ => return None,
    };
    Some(fixed.to_owned())
}

fn x86_32(platform: &Platform) -> String {
    let is_windows = platform.is(&["windows", "win32"]);
    let numbers = if platform.is(&["elfiamcu"]) {
        "f64:32-f128:32"
    } else if is_windows && platform.is(&["gnu", "cygnus", "itanium"]) {
        "i64:64-i128:128-f80:32"
    } else if is_windows {
        "i64:64-i128:128"
    } else if platform.is_darwin() {
        "i128:128-f64:32"
    } else {
        "i128:128-f64:32-f80:32"
    };
    format!("p:32:32-{SEGMENTS}-{numbers}")
}

fn x86_64(platform: &Platform) -> String {
    // LLVM does not reorder the parts here, so an environment counts only in the fourth place.
    let environment = Platform(platform.0.splitn(3, '-').nth(2).unwrap_or(""));
    let pointer = if environment.is(&["gnux32", "muslx32"]) { "p:32:32-" } else { "" };
    format!("{pointer}{SEGMENTS}-{WIDE}")
}

fn aarch64(architecture: &str, platform: &Platform) -> String {
    let order = if architecture == "aarch64_be" { "E" } else { "e" };
    let is_narrow =
        platform.is(&["gnu_ilp32"]) || architecture.ends_with("_32") && platform.is_mach_o();
    format!("{order}-{}{SEGMENTS}-{WIDE}", if is_narrow { "p:32:32-" } else { "" })
}

fn arm(architecture: &str, platform: &Platform) -> Option<String> {
    let families = ["arm", "thumb", "xscale"];
    let variant = families.iter().find_map(|family| architecture.strip_prefix(family))?;
    let version = variant.trim_start_matches("eb").trim_end_matches("eb");
    if !version.is_empty() && !version.starts_with('v') {
        return None;
    }
    let is_microcontroller = version.ends_with('m') || version.contains("m.");
    let is_eabi = platform.is(&["eabi", "gnueabi", "musleabi", "android", "ohos"]);
    let (aapcs, apcs) = ("i64:64-v128:64", "f64:32-v64:32-v128:32");
    let numbers = match platform.is_mach_o() {
        true if is_eabi || is_microcontroller || !platform.is_darwin() => aapcs,
        true if version == "v7k" => "i64:64",
        true => apcs,
        false if platform.is(&["netbsd"]) && !is_eabi => apcs,
        false => aapcs,
    };
    Some(format!("{}-p:32:32-{numbers}", if version == variant { "e" } else { "E" }))
}

fn powerpc(architecture: &str, platform: &Platform) -> Option<String> {
    let order = if architecture.ends_with("le") { "e" } else { "E" };
    let numbers = match architecture.trim_end_matches("le") {
        "powerpc" | "powerpcspe" | "ppc" | "ppc32" => "p:32:32-i64:64",
        "powerpc64" | "ppc64" | "ppu" if platform.is(&["lv2"]) => "p:32:32-i64:64-i128:128",
        "powerpc64" | "ppc64" | "ppu" => WIDE,
        _ => return None,
    };
    Some(format!("{order}-{numbers}{}", if platform.is(&["aix"]) { "-f64:32" } else { "" }))
}

fn mips(architecture: &str, platform: &Platform) -> Option<String> {
    let order = if architecture.ends_with("el") { "e" } else { "E" };
    let variant = architecture.trim_end_matches("el").trim_end_matches("eb").trim_end_matches("r6");
    let is_n32 =
        platform.is(&["gnuabin32", "muslabin32"]) || variant == "mipsn32" && platform.0.is_empty();
    let numbers = match variant {
        "mips" | "mipsallegrex" | "mipsisa32" => "p:32:32-i64:64",
        "mips64" | "mipsisa64" | "mipsn32" if is_n32 => "p:32:32-i64:64-i128:128",
        "mips64" | "mipsisa64" | "mipsn32" => WIDE,
        _ => return None,
    };
    Some(format!("{order}-{numbers}"))
}

fn spir(architecture: &str, platform: &Platform) -> Option<String> {
    let spaces = match architecture.split("v1.").next()? {
        _ if architecture == "spirv" || architecture.starts_with("spirv1.") => "G10",
        "spirv32" => "p:32:32-G1",
        "spirv64" if platform.is(&["amdhsa"]) => "G1-P4",
        "spirv64" if platform.is(&["intel"]) => "G1-P9",
        "spir" | "spir64" | "spirv64" => "G1",
        _ => return None,
    };
    Some(format!("i64:64-{GPU_VECTORS}-{spaces}"))
}
