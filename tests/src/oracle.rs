//! LLVM's own tools, as judges. A tool that is missing fails the test.

use std::io::Write;
use std::process::{Command, Output, Stdio};

pub fn attempt(tool: &str, arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(tool);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {tool} ({error}); `npm test` installs it"));
    let mut stdin = child.stdin.take().expect("it is piped");
    std::thread::scope(|scope| {
        // A tool that gives up early closes the pipe, and its status says so.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().expect("the tool ends")
    })
}

/// The output of a tool that must succeed.
pub fn run(tool: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let output = attempt(tool, arguments, input);
    let said = String::from_utf8_lossy(&output.stderr);
    // Broken debug info is only a warning to LLVM.
    let is_fine = output.status.success() && !said.contains("invalid debug info");
    assert!(is_fine, "{tool}: {said}\n{}", String::from_utf8_lossy(input));
    output.stdout
}

/// 14 for a text that says `; llvm: 14`, and otherwise 22.
pub fn version(text: &str) -> u32 {
    if text.contains("; llvm: 14") { 14 } else { 22 }
}

/// Bitcode, of a text that must be valid.
pub fn assemble(text: &str, version: u32) -> Vec<u8> {
    run(&format!("llvm-as-{version}"), &["-o", "-"], text.as_bytes())
}

/// The module as LLVM prints it, without the comments that depend on the order of uses.
pub fn canonical(text: &str, version: u32) -> String {
    let printed = run(&format!("llvm-dis-{version}"), &[], &assemble(text, version));
    let printed = String::from_utf8_lossy(&printed);
    printed
        .lines()
        .map(|line| line.split("; preds").next().unwrap_or(line).trim_end().to_owned() + "\n")
        .collect()
}

/// The exit status of `main`, and what it prints.
pub fn behaviour(text: &str) -> (Option<i32>, String) {
    let output = attempt("lli-22", &[], text.as_bytes());
    assert!(
        output.stderr.is_empty(),
        "lli-22: {}\n{text}",
        String::from_utf8_lossy(&output.stderr)
    );
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned())
}
