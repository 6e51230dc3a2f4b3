//! The command, as scripts use it.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const IR: &str = "define i32 @f(i32 %x) {
entry:
  %unused = mul i32 %x, %x
  br label %0
0:
  ret i32 %x
}

define void @same() {
  ret void
}
";

/// The exit status, standard output and standard error.
fn passlens(arguments: &str, input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_passlens"));
    command.args(arguments.split(' ')).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A usage error ends the command before it reads.
    child.stdin.take().unwrap().write_all(input).ok();
    let output = child.wait_with_output().unwrap();
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

fn report(arguments: &str) -> Value {
    serde_json::from_str(&passlens(&format!("{arguments} --format json"), IR.as_bytes()).1).unwrap()
}

#[test]
fn opt_prints_the_result_of_utf8_and_utf16_alike() {
    let (status, out, error) = passlens("opt - -p dce", IR.as_bytes());
    assert_eq!(
        (status, &*out, &*error),
        (0, &*IR.replace("  %unused = mul i32 %x, %x\n", "").replace("\n0:", "\n\n0:"), "")
    );
    let wide: Vec<u8> = format!("\u{feff}{IR}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(passlens("opt - -p dce", &wide).1, out);
}

#[test]
fn bad_input_is_status_1_with_its_place_and_bad_usage_is_status_2() {
    let (status, _, error) = passlens("opt - --strict", b"define i32 @f() {\n  ret i32 %y\n}");
    assert!(status == 1 && error.contains(":2:11"), "{status} {error}");
    for usage in ["opt - -p dec", "opt - --no-such-flag", "opt - -p verify --skip verify"] {
        assert_eq!(passlens(usage, IR.as_bytes()).0, 2, "{usage}");
    }
}

#[test]
fn a_diff_in_json_has_blocks_edges_and_their_layout() {
    let plain = report("diff - -p simplifycfg");
    assert_eq!(
        plain["functions"][0],
        json!({"name": "f", "display": "f", "status": "changed", "incomplete": false,
            "blocks": [
                {"before": "entry", "after": "entry", "merged_into": null, "status": "changed",
                    "lines": []},
                {"before": "0", "after": null, "merged_into": "entry", "status": "removed",
                    "lines": []}],
            "edges": [{"from": 0, "to": 1, "status": "removed"}]})
    );
    assert_eq!(plain["functions"][1]["status"], "same");
    let placed = &report("diff - -p simplifycfg --layout --function f")["functions"][0];
    let bottom = placed["blocks"][0]["box"][1].as_i64().unwrap()
        + placed["blocks"][0]["box"][3].as_i64().unwrap();
    assert_eq!(placed["edges"][0]["points"][0][1], bottom);
}

#[test]
fn a_diff_is_also_text_svg_and_dot() {
    let output = |format| passlens(&format!("diff - -p dce --format {format}"), IR.as_bytes()).1;
    assert!(output("text").contains("-   %unused = mul i32 %x, %x\n"));
    assert!(output("dot").starts_with("digraph"));
    let svg = output("svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let blocks = document.descendants().filter(|node| node.has_attribute("data-block"));
    let statuses: Vec<_> = blocks.filter_map(|node| node.attribute("data-status")).collect();
    assert_eq!(statuses, ["changed", "same"]);
}

#[test]
fn passes_are_listed_with_their_kind_level_and_dialects() {
    let listed = report("passes");
    let inline = listed.as_array().unwrap().iter().find(|pass| pass["name"] == "inline").unwrap();
    assert_eq!(
        [&inline["kind"], &inline["level"], &inline["dialects"][0]],
        ["transform", "scc", "llvm"]
    );
}

#[test]
fn a_run_can_be_watched() {
    let said = |flags: &str| passlens(&format!("opt - -p sccp,dce {flags}"), IR.as_bytes()).2;
    let banners = |flags| {
        said(flags)
            .lines()
            .filter(|line| line.starts_with("; ***"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert_eq!(banners("--print-before dce --only f"), ["; *** IR Dump Before dce on f ***"]);
    assert_eq!(banners("--print-after all").len(), 4);
    assert_eq!(banners("--print-changed").last().unwrap(), "; *** IR Dump After dce on f ***");
    assert!(!said("--print-changed").contains("on same"));
    assert!(said("--remarks").contains("%unused is never used"));
    assert!(said("--time-passes").lines().any(|line| line.ends_with(" 2  sccp")));
}

#[test]
fn options_choose_what_runs() {
    let is_removed = |flags: &str| {
        !passlens(&format!("opt - -p sccp,dce {flags}"), IR.as_bytes()).1.contains("%unused")
    };
    for flags in
        ["--skip dce", "--skip-from sccp", "--skip-after sccp", "--only same", "--stop-after 1"]
    {
        assert!(!is_removed(flags), "{flags}");
    }
    for flags in ["--skip sccp", "--only f", "--stop-after 2", "--verify-each --verify-analyses"] {
        assert!(is_removed(flags), "{flags}");
    }
}

#[test]
fn fold_shortens_pictures_and_leaves_json_whole() {
    let chain: String = (0..9).map(|at| format!("b{at}: br label %b{}\n", at + 1)).collect();
    let text = format!("define void @f() {{ {chain} b9: %dead = add i8 1, 2  ret void }}");
    let output = |flags: &str| passlens(&format!("diff - -p dce {flags}"), text.as_bytes()).1;
    for format in ["--format svg", "--format dot"] {
        assert!(output(&format!("{format} --fold")).contains("8 unchanged blocks"), "{format}");
        assert!(!output(format).contains("unchanged"), "{format}");
    }
    assert_eq!(output("--format json --layout --fold"), output("--format json --layout"));
}

#[test]
fn what_stands_outside_functions_is_reported() {
    let text = b"@unused = internal global i8 1\ndefine void @f() { ret void }";
    let said = |format| passlens(&format!("diff - -p globaldce --format {format}"), text).1;
    assert!(said("text").contains("-   @unused = internal global i8 1"));
    let json: Value = serde_json::from_str(&said("json")).unwrap();
    assert_eq!(json["module"], json!([{"name": "unused", "status": "removed"}]));
    assert!(said("svg").contains("@unused"), "the picture is of what changed");
}

#[test]
fn a_folder_of_dumps_is_a_log() {
    let folder = tempfile::tempdir().unwrap();
    for (number, result) in [(9, 1), (10, 2), (12, 3)] {
        let dump = format!(
            "; *** IR Dump After P{number} on f ***\ndefine i8 @f() {{\n  ret i8 {result}\n}}"
        );
        std::fs::write(folder.path().join(format!("{number}-0-function-0-P-after.ll")), dump)
            .unwrap();
    }
    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let (_, listed, _) = passlens(&format!("log {}", folder.path().display()), b"");
    assert_eq!(
        listed,
        "     …  1 step without change\n     2  P10: @f\n     3  P12: @f (maybe earlier)\n"
    );
}

#[test]
fn an_input_is_replaced_only_by_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("a.ll"), folder.path().join("b.ll"));
    std::fs::write(&file, IR).unwrap();
    std::fs::hard_link(&file, &link).unwrap();
    let [name, other] = [&file, &link].map(|path| path.display());
    for command in [format!("diff {name} -p dce"), format!("diff - {name}"), format!("run {name}")]
    {
        let (status, _, error) = passlens(&format!("{command} -o {other}"), IR.as_bytes());
        assert!(status == 2 && error.contains("overwrite"), "{command}: {error}");
    }
    assert_eq!(std::fs::read_to_string(&file).unwrap(), IR);
    assert_eq!(passlens(&format!("opt {name} -p dce -o {name}"), b"").0, 0);
    assert!(!std::fs::read_to_string(&file).unwrap().contains("%unused"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "no temporary file is left");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_damages_nothing_and_is_no_panic() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (
        folder.path().join("a.ll"),
        format!("@s = global [4096 x i8] c\"{}\"\n{IR}", "a".repeat(4096)),
    );
    std::fs::write(&file, &text).unwrap();
    let status = |script: &str| {
        let mut shell = Command::new("bash");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_passlens")]).arg(&file);
        shell.output().unwrap().status.code()
    };
    assert_eq!(status(r#"trap "" XFSZ; ulimit -f 1; "$0" opt "$1" -p dce -o "$1""#), Some(1));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    assert_eq!(status(r#""$0" opt "$1" -p dce --remarks --trace 2>/dev/full"#), Some(0));
    assert_eq!(status(r#""$0" opt "$1" -p dce >/dev/full 2>/dev/full"#), Some(1));
}
