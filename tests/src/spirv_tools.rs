//! SPIRV-Tools and glslang, as judges. A tool that is missing fails the test.

use std::env::var_os;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::oracle;

/// Where `npm test` has put the tool, or else its bare name.
pub fn tool(name: &str) -> String {
    let home = || PathBuf::from(var_os("HOME").unwrap_or_default()).join(".cache");
    let cache =
        var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map_or_else(home, PathBuf::from);
    let cached = ["toolchain", "spirv"]
        .map(|folder| cache.join("passlens").join(folder).join("bin").join(name));
    cached.iter().find(|path| path.exists()).map_or(name.into(), |path| path.display().to_string())
}

/// What a text names after `; environment: `, and otherwise Vulkan 1.1.
pub fn environment(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix("; environment: ")).unwrap_or("vulkan1.1")
}

pub fn assemble(text: &str, environment: &str) -> Vec<u8> {
    oracle::run(&tool("spirv-as"), &["--target-env", environment, "-", "-o", "-"], text.as_bytes())
}

pub fn disassemble(binary: &[u8], options: &[&str]) -> String {
    String::from_utf8_lossy(&oracle::run(&tool("spirv-dis"), &[options, &["-"]].concat(), binary))
        .into()
}

/// What `spirv-val` objects to.
pub fn validation_error(binary: &[u8], environment: &str) -> Option<String> {
    let output = oracle::attempt(&tool("spirv-val"), &["--target-env", environment, "-"], binary);
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into())
}

/// The binary of a text that must be valid.
pub fn validate(text: &str, environment: &str) -> Vec<u8> {
    let binary = assemble(text, environment);
    if let Some(error) = validation_error(&binary, environment) {
        panic!("spirv-val: {error}\n{text}");
    }
    binary
}

pub fn optimise(binary: &[u8], options: &[&str]) -> Vec<u8> {
    oracle::run(&tool("spirv-opt"), &[options, &["-", "-o", "-"]].concat(), binary)
}

/// GLSL of a stage such as `comp` or `frag`, compiled for Vulkan 1.1.
pub fn compile(source: &str, stage: &str, options: &[&str]) -> Vec<u8> {
    static FILES: AtomicU32 = AtomicU32::new(0);
    let name =
        format!("passlens-{}-{}.spv", std::process::id(), FILES.fetch_add(1, Ordering::Relaxed));
    let file = std::env::temp_dir().join(name).display().to_string();
    let common = ["-V", "--target-env", "vulkan1.1", "--stdin", "-S", stage, "-o", &file];
    let output =
        oracle::attempt(&tool("glslangValidator"), &[&common, options].concat(), source.as_bytes());
    assert!(
        output.status.success(),
        "glslang: {}\n{source}",
        String::from_utf8_lossy(&output.stdout)
    );
    let binary = std::fs::read(&file).expect("glslang wrote it");
    std::fs::remove_file(file).expect("it is ours");
    binary
}
