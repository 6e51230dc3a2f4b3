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
    let [out, error] = [output.stdout, output.stderr].map(|own| String::from_utf8(own).unwrap());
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
        json!({"name": "f", "status": "changed", "incomplete": false,
            "blocks": [
                {"before": "entry", "after": "entry", "merged_into": null, "status": "changed"},
                {"before": "0", "after": null, "merged_into": "entry", "status": "removed"}],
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
