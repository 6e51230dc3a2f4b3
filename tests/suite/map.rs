//! The map of a large function, and what its first view is chosen by.

use std::rc::Rc;

use passlens::diff::{Anchor, Status};
use passlens::render::{Theme, View};
use passlens::workbench::{Drawing, Folding, Input, MapOptions, Workbench};

const DECLARATIONS: &str = "declare void @old() declare void @new() declare void @kept()
    declare void @_ZN3geo5ShapeIiE4areaEv()";

fn drawn(before: &str, after: &str) -> Rc<Drawing> {
    let text = |body| format!("{DECLARATIONS}\ndefine void @f(i1 %c, i8 %x) {{\n{body}\n}}");
    let workbench = Workbench::of_texts([before, after].map(|body| Input::read(&text(body))));
    workbench.draw(workbench.find("f").unwrap(), 0..1, Folding::OFF).unwrap()
}

/// A chain of blocks, and then a loop of three with `code` in its body.
fn looping(count: usize, code: &str) -> String {
    let chain: String = (0..count).map(|at| format!("b{at}: br label %b{}\n", at + 1)).collect();
    format!(
        "{chain} b{count}: br label %head
         head: br i1 %c, label %body, label %end
         body: {code} br label %latch
         latch: br label %head
         end: ret void"
    )
}

fn map(drawing: &Drawing, folded_loops: &[Anchor]) -> Rc<Drawing> {
    drawing.map(MapOptions { window: [1000, 700], folded_loops: folded_loops.into() }).unwrap()
}

fn anchor(drawing: &Drawing, label: &str) -> Anchor {
    drawing.whole().blocks.iter().find(|block| block.label == label).unwrap().anchor
}

/// The words below the name on the card that has a block.
fn card(map: &Drawing, view: View, label: &str) -> String {
    let markup = map.picture().lines(view, map.place(view, anchor(map, label)).unwrap().block);
    let words = markup.split('<').filter_map(|part| Some(part.split_once('>')?.1.trim()));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_small_function_has_no_map() {
    let drawing = drawn(&looping(2, ""), &looping(2, ""));
    assert!(!drawing.offers_map());
    assert!(drawing.map(MapOptions { window: [1000, 700], folded_loops: Vec::new() }).is_none());
}

#[test]
fn a_map_takes_the_shape_of_its_window() {
    for count in [60, 600] {
        let drawing = drawn(&looping(count, ""), &looping(count, "call void @new()"));
        for window in [[1000, 700], [400, 800]] {
            let map = drawing.map(MapOptions { window, folded_loops: Vec::new() }).unwrap();
            let size = map.picture().size();
            let scales = [0, 1].map(|side| f64::from(window[side]) / f64::from(size[side]));
            // Names are 30 px high.
            assert!(30.0 * scales[0].min(scales[1]) > 4.0, "{size:?} in {window:?}");
            assert!((0.5..2.0).contains(&(scales[0] / scales[1])), "{size:?} in {window:?}");
        }
    }
}

#[test]
fn a_card_has_the_counts_and_the_calls_of_its_view() {
    let codes = ["call void @kept() call void @old()", "call void @kept() %y = add i8 %x, 1"];
    let map = map(&drawn(&looping(20, codes[0]), &looping(20, codes[1])), &[]);
    assert_eq!(card(&map, View::Unified, "body"), "+1 −1 −old kept");
    assert_eq!(card(&map, View::After, "body"), "+1 −1 kept");
    assert_eq!(card(&map, View::Unified, "b3"), "");
}

#[test]
fn a_callee_is_named_without_its_namespace_and_arguments() {
    let text = looping(20, "call void @_ZN3geo5ShapeIiE4areaEv()");
    assert_eq!(card(&map(&drawn(&text, &text), &[]), View::After, "body"), "Shape::area");
}

#[test]
fn a_folded_loop_tells_what_changed_in_it() {
    let drawing = drawn(&looping(20, ""), &looping(20, "call void @new()"));
    let open = map(&drawing, &[]).picture().svg(View::Unified, Theme::Light);
    assert_eq!(open.matches(r#"class="construct loop""#).count(), 1);
    assert!(open.contains("Fold the loop at head"));

    let folded = map(&drawing, &[anchor(&drawing, "head")]);
    assert_eq!(folded.picture().diff().blocks.len(), drawing.whole().blocks.len() - 2);
    assert_eq!(card(&folded, View::Unified, "latch"), "3 blocks +1 +new");
    let [found] = folded.search(View::Unified, "@new")[..] else { panic!("one line calls it") };
    assert_eq!(found.shown, anchor(&drawing, "head"));
    assert_eq!(folded.picture().diff().blocks[found.block].status, Status::Changed);
    assert_eq!(folded.folded().blocks.len(), drawing.whole().blocks.len());
}

#[test]
fn blocks_that_change_places_are_no_loop() {
    let chain: String = (0..20).map(|at| format!("b{at}: br label %b{}\n", at + 1)).collect();
    let text = |[first, second]: [&str; 2]| {
        format!(
            "{chain} b20: br label %{first}
             {first}: call void @{first}() br label %{second}
             {second}: call void @{second}() br label %end
             end: ret void"
        )
    };
    let map = map(&drawn(&text(["old", "new"]), &text(["new", "old"])), &[]);
    let ends = |from: &str, to: &str| {
        let diff = map.picture().diff();
        let label = |block: usize| &diff.blocks[block].label;
        diff.edges.iter().any(|edge| label(edge.from) == from && label(edge.to) == to)
    };
    assert!(ends("old", "new") && ends("new", "old"));
    assert!(map.picture().diff().constructs.is_empty());
}

#[test]
fn names_stay_text_on_a_map() {
    let text = looping(20, "").replace("%head", r#"%"<i>""#).replace("head:", r#""<i>":"#);
    let svg = map(&drawn(&text, &text), &[]).picture().svg(View::Unified, Theme::Auto);
    assert!(svg.contains("&lt;i&gt;") && !svg.contains("<i>"));
}

#[test]
fn many_lines_of_one_kind_weigh_less_than_a_few_of_several() {
    let slots: String = (0..40).map(|at| format!("%slot{at} = alloca i8\n")).collect();
    let before = looping(2, "").replace("b0:", &format!("b0: {slots}"));
    let drawing = drawn(&before, &looping(2, "%y = add i8 %x, 1 call void @new()"));
    let [entry, body] = drawing.weights(View::Unified)[..] else { panic!("two blocks changed") };
    assert!(entry < body);
}
