//! The engine in WebAssembly, through the methods that the page calls, and its SVG in a real DOM.

use js_sys::{Array, JSON, Reflect};
use passlens::ir::Editor;
use passlens::manager::{PassContext, PassInfo};
use passlens_web::Session;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::Element;

wasm_bindgen_test_configure!(run_in_browser);

const BRANCH: &str = "\
define i32 @f(i32 %x) {
entry:
  %never = icmp eq i32 1, 2
  br i1 %never, label %dead, label %live
dead:
  call void @g()
  br label %live
live:
  %sum = add i32 %x, 1
  ret i32 %sum
}
declare void @g()
";

#[wasm_bindgen_test]
fn a_pipeline_runs_and_prints() {
    let (session, outcome) = run(Session::new(), BRANCH, "sccp,simplifycfg");
    assert_eq!(json(&outcome, "rows.0.edited"), "1");
    assert!(session.print(None, range(0)).unwrap().unwrap().contains("call void @g()"));
    assert!(!session.print(None, range(2)).unwrap().unwrap().contains("call void @g()"));
}

#[wasm_bindgen_test]
fn a_large_module_answers_for_one_function_before_its_run_ends() {
    let body = "%dead = add i8 1, 2\n".to_owned() + &"fence seq_cst\n".repeat(99);
    let text: String =
        (0..120).map(|index| format!("define void @f{index}() {{\n{body}ret void\n}}\n")).collect();
    let mut session = Session::new();
    session.read(text, false);
    session.start("dce,globaldce", options()).unwrap();
    assert!(!session.preview(), "a module pass may look at every function");

    session.start("dce", options()).unwrap();
    assert!(session.preview());
    let early = session.print(Some("f119".into()), range(1)).unwrap().unwrap();
    assert!(!early.contains("%dead"));
    session.advance(f64::INFINITY);
    assert_eq!(session.print(Some("f119".into()), range(1)).unwrap(), Some(early));
}

#[wasm_bindgen_test]
fn a_run_goes_on_in_slices_and_a_newer_one_replaces_it() {
    let mut session = Session::new();
    session.read(BRANCH.into(), false);
    session.start("dce,dce,sccp,dce", options()).unwrap();
    assert_eq!(json(&session.advance(0.0).into(), "fraction"), "0.25");
    assert_eq!(json(&session.advance(0.0).into(), "fraction"), "0.5");
    assert_eq!(session.print(None, range(0)).unwrap(), None);

    session.start("dce", options()).unwrap();
    assert_eq!(json(&session.advance(f64::INFINITY).into(), "outcome.rows.length"), "1");
}

#[wasm_bindgen_test]
fn an_error_is_located_in_utf16_and_leaves_the_module() {
    let mut session = Session::new();
    session.read(BRANCH.into(), false);
    let text = format!("; 😀 ß\n{}", BRANCH.replace("ret i32 %sum", "ret i32 %gone"));
    let reading = session.read(text.clone(), false).into();
    let offset = text[..text.find("%gone").unwrap()].encode_utf16().count();
    assert_eq!(json(&reading, "notes.0.span.from"), offset.to_string());
    assert_eq!([json(&reading, "notes.0.line"), json(&reading, "notes.0.column")], ["11", "11"]);
    assert_eq!([json(&reading, "drawn"), json(&reading, "module")], ["false", "1"]);
    assert_eq!(json(&session.read(text, true).into(), "module"), "2");
}

#[wasm_bindgen_test]
fn the_pass_that_leaves_invalid_ir_is_named() {
    fn breaker(editor: &mut Editor, _: &mut PassContext) {
        let terminator = editor.terminator(editor.entry());
        editor.remove(terminator);
    }
    let mut registry = passlens::passes::registry();
    registry.register(PassInfo::function("breaker", "Drops a terminator", |_| breaker)).unwrap();
    let (session, outcome) = run(Session::with_registry(registry), BRANCH, "sccp,breaker");
    assert!(json(&outcome, "problem").contains("'breaker' failed"));
    assert_eq!(json(&outcome, "rows.1.failed"), "true");
    assert_eq!(session.print(None, range(2)).unwrap(), session.print(None, range(1)).unwrap());
    assert_ne!(session.print(None, range(2)).unwrap(), session.print(None, range(0)).unwrap());
}

#[wasm_bindgen_test]
fn the_svg_stands_where_the_scene_says() {
    let (mut session, _) = run(Session::new(), BRANCH, "sccp,simplifycfg");
    let (scene, host) = mount(&mut session, "f", 2);
    let origin = select(&host, "svg").get_bounding_client_rect();
    for index in 0..3 {
        let block = select(&host, &format!("g[data-index='{index}']"));
        let number = |key| field(&scene, &format!("blocks.{index}.{key}")).as_f64().unwrap();
        let frame = select(&block, ".frame").get_bounding_client_rect();
        let text = select(&block, ".lines text:last-of-type").get_bounding_client_rect();
        assert!((frame.x() - origin.x() - number("x")).abs() <= 1.0);
        assert!((frame.y() - origin.y() - number("y")).abs() <= 1.0);
        assert!(text.width() > 0.0 && frame.left() < text.left() && text.right() < frame.right());
    }
    let dead = select(&host, "g[data-block=dead]");
    assert_eq!(dead.get_attribute("data-status").unwrap(), "removed");

    // The line that the scene places is drawn at that height.
    let line = select(&dead, ".line:last-child");
    let details = session.inspect(1, &line.get_attribute("data-anchor").unwrap()).unwrap().into();
    let top = select(&line, ".band").get_bounding_client_rect().y() - origin.y();
    assert_eq!(field(&details, "place.y").as_f64(), Some(top.round()));
    assert_eq!(json(&details, "sources.0.line"), "7");
}

#[wasm_bindgen_test]
fn markup_in_names_stays_text() {
    let text = BRANCH
        .replace("%dead", r#"%"'><img src=x>""#)
        .replace("dead:", r#""'><img src=x>":"#)
        .replace("%sum", r#"%"</text><script>&amp;""#)
        .replace("@f", r#"@"<a>""#);
    let (mut session, _) = run(Session::new(), &text, "sccp,simplifycfg");
    let (_, host) = mount(&mut session, "<a>", 2);
    assert!(host.query_selector("img, script, a").unwrap().is_none());
    let content = host.text_content().unwrap();
    assert!(content.contains("'><img src=x>") && content.contains("</text><script>&amp;"));
}

#[wasm_bindgen_test]
fn a_long_chain_needs_no_deep_stack() {
    let link = |at| format!("b{at}:\n  call void @f()\n  br label %b{}\n", at + 1);
    let chain: String = (0..5000).map(link).collect();
    let text = format!("define void @f() {{\n{chain}b5000:\n  ret void\n}}");
    let (mut session, _) = run(Session::new(), &text, "default");
    let scene =
        session.draw(Some("f".into()), range(4), ts("\"unified\""), None, None).unwrap().unwrap();
    assert_eq!(json(&scene.into(), "blocks.length"), "5001");
}

#[wasm_bindgen_test]
fn requests_that_were_overtaken_get_empty_answers() {
    let (mut session, _) = run(Session::new(), BRANCH, "dce");
    let view = || ts("\"unified\"");
    assert!(session.draw(Some("gone".into()), range(1), view(), None, None).unwrap().is_none());
    assert!(session.draw(Some("f".into()), range(99), view(), None, None).unwrap().is_some());
    assert_eq!(session.lines(1, view(), &[3]).unwrap(), None);
    assert_eq!(session.shell(7, view()).unwrap(), None);
    assert!(session.inspect(1, "ffff0").is_none() && session.inspect(1, "?").is_none());
}

/// The session after the run, and the outcome.
fn run(mut session: Session, text: &str, pipeline: &str) -> (Session, JsValue) {
    assert_eq!(json(&session.read(text.into(), false).into(), "notes"), "[]");
    session.start(pipeline, options()).unwrap();
    let outcome = field(&session.advance(f64::INFINITY).into(), "outcome");
    (session, outcome)
}

/// Puts a picture into the document as the page does, and gives its scene and its parent.
fn mount(session: &mut Session, function: &str, rows: usize) -> (JsValue, Element) {
    let view = || ts("\"unified\"");
    let scene = session
        .draw(Some(function.into()), range(rows), view(), None, None)
        .unwrap()
        .unwrap()
        .into();
    let id = field(&scene, "id").as_f64().unwrap() as u32;
    let document = web_sys::window().unwrap().document().unwrap();
    let host = document.create_element("div").unwrap();
    let shell = session.shell(id, view()).unwrap().unwrap();
    host.set_inner_html(&format!("<style>{}</style>{shell}", session.style_sheet()));
    let blocks: Vec<u32> = (0..Array::from(&field(&scene, "blocks")).length()).collect();
    for (index, lines) in session.lines(id, view(), &blocks).unwrap().unwrap().iter().enumerate() {
        select(&host, &format!("g[data-index='{index}'] > .lines")).set_inner_html(lines);
    }
    document.body().unwrap().append_child(&host).unwrap();
    (scene, host)
}

fn select(parent: &Element, selector: &str) -> Element {
    parent.query_selector(selector).unwrap().expect(selector)
}

fn options<T: Tsify>() -> Ts<T> {
    ts(r#"{"skip": [], "functions": [], "verifyEach": false, "honourOptnone": false}"#)
}

fn range<T: Tsify>(to: usize) -> Ts<T> {
    ts(&format!(r#"{{"from": 0, "to": {to}}}"#))
}

fn ts<T: Tsify>(json: &str) -> Ts<T> {
    Ts::new_unchecked(JSON::parse(json).unwrap())
}

fn field(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, key| Reflect::get(&value, &key.into()).expect(path))
}

fn json(value: &JsValue, path: &str) -> String {
    JSON::stringify(&field(value, path)).unwrap().as_string().expect(path)
}
