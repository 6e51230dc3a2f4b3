//! Renders small diffs and reads the results back with an XML parser.

use roxmltree::{Document, Node};

use super::*;
use crate::diff::{Anchor, BlockDiff, GraphDiff, Line, LineDiff, Token, TokenKind};

/// Words are tokens, and a word that starts with `*` is a changed one.
fn side(source: &str) -> Option<Line> {
    let mut line = Line::default();
    for word in source.split(' ') {
        let (start, text) = (line.text.len(), word.trim_start_matches('*'));
        let is_local = text.starts_with('%');
        line.tokens.push(Token {
            noise: Default::default(),
            whole: None,
            range: start..start + text.len(),
            kind: if is_local { TokenKind::Local } else { TokenKind::Opcode },
            changed: text != word,
            target: is_local.then_some(Anchor(0xab)),
        });
        line.text += &format!("{text} ");
    }
    line.text.pop();
    (!source.is_empty()).then_some(line)
}

fn line(status: LineStatus, before: &str, after: &str) -> LineDiff {
    LineDiff { anchor: Anchor(0x1f), status, before: side(before), after: side(after) }
}

fn block(label: &str, status: Status, lines: Vec<LineDiff>) -> BlockDiff {
    BlockDiff {
        source_lines: Vec::new(),
        anchor: Anchor(0xb0),
        label: label.into(),
        before: (status != Status::Added).then(|| label.into()),
        after: (status != Status::Removed).then(|| label.into()),
        merged_into: None,
        status,
        exit: None,
        note: (status == Status::Removed).then(|| "unreachable".into()),
        faults: Vec::new(),
        lines,
    }
}

fn sample() -> GraphDiff {
    let edge = |from, to, status, before: &str| EdgeDiff {
        kind: crate::diff::EdgeKind::Flow,
        from,
        to,
        status,
        label_before: before.into(),
        label_after: String::new(),
    };
    let entry = vec![
        line(LineStatus::Changed, "%a = add %x *%y", "%a = add %x *7"),
        line(LineStatus::Changed, "br *%c *%dead *%end", "br *%fresh"),
    ];
    GraphDiff {
        title: "f".into(),
        source_file: None,
        constructs: Vec::new(),
        form: Default::default(),
        name: "f".into(),
        status: Status::Changed,
        incomplete: false,
        signature: line(LineStatus::Same, "define @f", "define @f"),
        blocks: vec![
            block("entry", Status::Changed, entry),
            block("dead", Status::Removed, vec![line(LineStatus::Removed, "unreachable", "")]),
            block("fresh", Status::Added, vec![line(LineStatus::Added, "", "br %end")]),
            block("end", Status::Same, vec![line(LineStatus::Same, "ret %a", "ret %a")]),
        ],
        edges: vec![
            edge(0, 1, Status::Removed, "T"),
            edge(0, 3, Status::Removed, "F"),
            edge(0, 2, Status::Added, ""),
            edge(2, 3, Status::Added, ""),
        ],
    }
}

fn content(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|part| part.text()).collect()
}

/// The rows of a block, without their signs.
fn rows(picture: &Picture, view: View, block: usize) -> Vec<String> {
    let markup = format!("<g>{}</g>", picture.lines(view, block));
    let document = Document::parse(&markup).unwrap();
    let is_row = |node: &Node| node.has_tag_name("text") && !node.has_attribute("class");
    document.descendants().filter(is_row).map(content).collect()
}

fn with_entry(lines: Vec<LineDiff>) -> Picture {
    let mut diff = sample();
    diff.blocks[0].lines = lines;
    diff.into()
}

#[test]
fn each_view_shows_its_side_in_the_same_place() {
    let picture = Picture::new(&sample());
    let expected = [("entry dead fresh end", 4), ("entry dead end", 2), ("entry fresh end", 2)];
    for (view, (labels, edges)) in View::ALL.into_iter().zip(expected) {
        let svg = picture.svg(view, Theme::Dark);
        let document = Document::parse(&svg).unwrap();
        let having = |name| document.descendants().filter(move |node| node.has_attribute(name));
        let shown: Vec<_> =
            having("data-block").filter_map(|b| b.attribute("data-block")).collect();
        assert_eq!((shown.join(" ").as_str(), having("data-from").count()), (labels, edges));
        for block in having("data-block") {
            let index = block.attribute("data-index").unwrap().parse().unwrap();
            let [x, y, ..] = picture.block_box(index);
            assert_eq!(block.attribute("transform").unwrap(), format!("translate({x} {y})"));
            assert!(
                svg.contains(&format!(r#"<g class="lines">{}</g>"#, picture.lines(view, index)))
            );
        }
    }
}

#[test]
fn a_small_edit_is_inline_and_a_large_one_takes_two_rows() {
    let picture = Picture::new(&sample());
    assert_eq!(
        rows(&picture, View::Unified, 0),
        ["%a = add %x %y 7", "br %c %dead %end", "br %fresh"]
    );
    assert_eq!(rows(&picture, View::Before, 0), ["%a = add %x %y", "br %c %dead %end"]);
    assert_eq!(rows(&picture, View::After, 0), ["%a = add %x 7", "br %fresh"]);
    let markup = picture.lines(View::Unified, 0);
    assert!(markup.contains(r#"<tspan class="old inline" data-target="ab">%y<"#));
    assert!(markup.contains(r#"<tspan class="old" data-target="ab">%c<"#));
}

#[test]
fn the_shell_has_no_instructions_and_no_inline_style() {
    let shell = Picture::new(&sample()).shell(View::Unified);
    Document::parse(&shell).unwrap();
    assert_eq!(shell.matches(r#"<g class="lines"></g>"#).count(), 4);
    assert!(!shell.contains("style"));
    let mut rules = STYLE_SHEET.lines().filter(|line| line.contains('{'));
    assert!(rules.all(|rule| rule.starts_with(".passlens-graph")));
}

#[test]
fn a_file_needs_only_the_css_that_converters_know() {
    for theme in [Theme::Auto, Theme::Light, Theme::Dark] {
        let svg = Picture::new(&sample()).svg(View::Unified, theme);
        for feature in ["var(", "light-dark(", ":is(", ":not(", " ~ ", "font:"] {
            assert!(!svg.contains(feature), "{theme:?} has {feature}");
        }
        assert_eq!(svg.contains("@media"), theme == Theme::Auto);
    }
}

#[test]
fn the_signature_is_no_fold() {
    let mut diff = sample();
    diff.signature.anchor = Anchor(u64::MAX);
    let svg = Picture::new(&diff).svg(View::Unified, Theme::Light);
    assert!(!svg.contains(r#"class="unfold""#) && !svg.contains(r#"class="line fold""#));
}

#[test]
fn a_change_deep_in_a_huge_line_stays_visible() {
    let phi = |middle| format!("phi {0}{middle} {0}end", "%value ".repeat(2000));
    let picture = with_entry(vec![line(LineStatus::Changed, &phi("*%old"), &phi("*%new"))]);
    let shown = rows(&picture, View::Unified, 0);
    assert!(shown.len() < 10, "{shown:?}");
    assert!(["%old", "%new", "more rows", "end"].iter().all(|part| shown.concat().contains(part)));
}

#[test]
fn a_phi_wraps_between_its_entries() {
    let mut phi = side(&format!("%x = phi i32{}", " [ %value , %block ] ,".repeat(6))).unwrap();
    phi.tokens.pop();
    let rows = wrap::wrap(wrap::pieces(&phi, wrap::Mark::New), card::MAX_COLUMNS);
    assert!(rows.len() > 1 && rows[1..].iter().all(|row| row[0].text == "["));
}

#[test]
fn text_fits_its_card() {
    for length in 1..120 {
        for unit in ["x", "漢", "ab ", "e\u{301}"] {
            let call =
                |tail| format!("call {} *{}{tail}", unit.repeat(length), unit.repeat(length / 2));
            let picture = with_entry(vec![line(LineStatus::Changed, &call("a"), &call("b"))]);
            let [_, _, width, height] = picture.block_box(0);
            assert!(width <= card::width(card::MAX_COLUMNS));
            for shown in View::ALL.map(|view| rows(&picture, view, 0)) {
                assert!(shown.iter().all(|row| card::width(wrap::columns(row)) <= width));
                assert!(card::HEADING_HEIGHT + card::ROW_HEIGHT * (shown.len() as i32) < height);
            }
        }
    }
}

#[test]
fn markup_and_control_characters_stay_text() {
    let (written, shown) = ("<b>&\"\\]]>\0\x1b\u{ffff}\u{202e}", "<b>&\"\\]]>␀␛\u{fffd}\u{fffd}");
    let mut diff = sample();
    (diff.name, diff.title) = (written.into(), written.into());
    diff.signature = line(LineStatus::Added, "", written);
    diff.edges[0].label_before = written.into();
    diff.blocks[0] = block(written, Status::Changed, vec![line(LineStatus::Added, "", written)]);
    diff.blocks[0].note = Some(written.into());
    diff.blocks[0].faults.push(written.into());

    let svg = Picture::new(&diff).svg(View::Unified, Theme::Auto);
    let document = Document::parse(&svg).unwrap();
    assert_eq!(content(document.root()).matches(shown).count(), 8);
    assert!(document.descendants().any(|node| node.attribute("data-block") == Some(shown)));
    assert_eq!(text(&diff).matches(shown).count(), 5);
    assert_eq!(dot(&diff).matches("<b>&amp;\\\"\\\\]]>␀␛\u{fffd}\u{fffd}").count(), 7);
}

#[test]
fn text_lists_changed_blocks_and_counts_the_rest() {
    let expected = "  define @f
~ entry:
-   %a = add %x %y
+   %a = add %x 7
-   br %c %dead %end
+   br %fresh
- dead:  ; unreachable
-   unreachable
+ fresh:
+   br %end
  ... 1 unchanged block
";
    assert_eq!(text(&sample()), expected);
    assert_eq!(text_rows(&sample()).last().unwrap().text, "ret %a");
}
