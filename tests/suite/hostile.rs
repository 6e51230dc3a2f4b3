//! Input that is saved, pasted or crafted in a way that once went wrong.

use passlens::diff::{Comparison, DiffOptions};
use passlens::log::{LogError, LogReader};
use passlens::render::{self, Picture, Theme, View};
use passlens::timeline::{Subject, Timeline};
use passlens::workbench::Input;
use passlens_tests::{module, oracle, properties, record, seeds};

fn first_error(text: &str) -> String {
    passlens::read(text).into_result().map(drop).unwrap_err().message
}

#[test]
fn uses_tell_the_type_of_a_pointer_into_a_missing_struct() {
    let text = "define i32 @f(%S* %s) {
        entry:  br label %first
        second: %a = load i32, i32* %late  %b = load i8, i8* %early  ret i32 %a
        first:  %late = getelementptr %S, %S* %s, i64 0, i32 1
                %early = getelementptr %S, %S* %s, i64 0, i32 0
                %field = getelementptr %S, %S* %s, i64 0, i32 2
                store i16 0, i16* %field  br label %second
    }";
    let printed = passlens::print(&module(text));
    for used in ["i32* %late", "i8* %early", "i16* %field"] {
        assert!(printed.contains(used), "{printed}");
    }
}

#[test]
fn any_kind_of_line_end_gives_the_same_module() {
    for text in [seeds::llvm(), seeds::spirv_text()].concat() {
        let clean = passlens::print(&module(&text));
        for end in ["\r", "\r\n"] {
            assert_eq!(passlens::print(&module(&text.replace('\n', end))), clean);
        }
    }
}

#[test]
fn any_kind_of_line_end_gives_the_same_log_however_it_is_cut() {
    let outline = |text: &str| {
        let mut reader = LogReader::default();
        for piece in text.split_inclusive('\r') {
            reader.push(piece).unwrap();
        }
        let log = reader.finish().unwrap();
        let lines: Vec<_> = (0..log.step_count()).map(|at| log.step(at).line.unwrap()).collect();
        (log.text(Subject::Function(log.functions()[0].id), lines.len()).unwrap(), lines)
    };
    let text = &seeds::logs()[0];
    for end in ["\r", "\r\n", "\r\r\n"] {
        assert_eq!(outline(&text.replace('\n', end)), outline(text));
    }
}

#[test]
fn colour_codes_and_utf16_without_a_mark_are_named() {
    let coloured = seeds::spirv_text()[0].replace("%main", "\x1b[34m%main\x1b[0m");
    assert!(first_error(&coloured).contains("colour code"));
    assert!(first_error("define \x1b[1mvoid\x1b[0m @f() { ret void }").contains("colour code"));
    for drawn in [
        ".text\nf:\n mov eax, \x1b[1m1\n ret\n",
        ";; Function f (f)\nint f ()\n{\n  <bb 2> :\n  return \x1b[1m1;\n}\n",
    ] {
        let input = Input::read(drawn);
        assert!(input.diagnostics().iter().any(|it| it.message.contains("colour code")), "{drawn}");
    }

    let widened =
        |text: &str| text.chars().flat_map(|character| [character, '\0']).collect::<String>();
    assert!(first_error(&widened("define void @f() { ret void }")).contains("UTF-16"));
    let mut reader = LogReader::default();
    reader.push(&widened(&seeds::logs()[0])).unwrap();
    assert!(
        matches!(reader.finish().err(), Some(LogError::NotText(why)) if why.contains("UTF-16"))
    );
}

#[test]
fn markup_stays_text_for_an_xml_parser_and_for_graphviz() {
    // The IR spells a quote as \22 and a backslash as \5C, and a picture shows a name as it is
    // spelled.
    let name = r"<b>&amp;</b>]]><!--{a|b}\22];x->y[\5CN";
    let text = format!(
        r#"declare void @"g{name}"()
        define void @"{name}"(i1 %"c{name}") {{
        "from{name}":
          %"v{name}" = add i32 1, 2
          call void @"g{name}"() "{name}"="{name}"
          br i1 true, label %"to{name}", label %"other{name}"
        "to{name}": ret void
        "other{name}": ret void
        }}"#
    );
    assert!(properties::optimise(&text));
    let timeline = record(&text, "sccp");
    let comparison = Comparison::new(&timeline, 0..1);
    let id = timeline.functions().last().unwrap().id;
    let diff = comparison.function(id, DiffOptions::default()).unwrap();
    let calls = comparison.pair(Subject::CallGraph, DiffOptions::default()).unwrap().diff();
    for diff in [diff, calls] {
        let ours = Picture::new(&diff).svg(View::Unified, Theme::Auto);
        let dot = render::dot(&diff);
        let theirs = String::from_utf8(oracle::run("dot", &["-Tsvg"], dot.as_bytes())).unwrap();
        for (svg, block_mark) in [(&ours, "data-block="), (&theirs, "class=\"node\"")] {
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let document = roxmltree::Document::parse_with_options(svg, options).unwrap();
            assert!(!document.descendants().any(|node| node.has_tag_name("b")));
            let shown: String = document
                .descendants()
                .filter(|node| node.is_text())
                .filter_map(|node| node.text())
                .collect();
            assert!(shown.contains("<b>&amp;</b>]]><!--{a|b}"), "{shown}");
            assert_eq!(svg.matches(block_mark).count(), diff.blocks.len());
        }
    }
}

#[test]
fn the_header_of_an_mlir_function_may_name_blocks_that_it_lacks() {
    let text = "func.func @f() attributes {a = [^x, ^y, ^z]} {\n  return\n}\n";
    passlens_tests::properties::drawn("MLIR", text);
    let diff = passlens_tests::drawn::diff("MLIR", [text, &text.replace("^z", "^w")], "f");
    assert_eq!(diff.status, passlens::diff::Status::Changed);
}
