//! Short names, and the noise that is hidden or ignored.

use passlens::diff::{DiffOptions, Noise, Status};
use passlens::render::{self, View};
use passlens::workbench::{Folding, Input, Workbench};
use passlens_tests::oracle;

fn compared(before: &str, after: &str) -> Workbench {
    Workbench::of_texts([before, after].map(Input::read))
}

/// Every line of the first function's diff.
fn lines(workbench: &Workbench) -> Vec<String> {
    let diff = workbench.diff(workbench.entries(0..1)[0].subject, 0..1).unwrap();
    render::text_rows(&diff).iter().map(|row| format!("{} {}", row.sign, row.text)).collect()
}

fn options(shows_noise: bool, ignored: Noise) -> DiffOptions {
    let mut options = DiffOptions::default();
    (options.shows_noise, options.ignored) = (shows_noise, ignored);
    options
}

const NOISY: &str = "define dso_local noundef i32 @f(ptr noundef byval(i32) align 4 %p) #0 {
entry:
  %v = load i32, ptr %p, align 4, !noundef !0, !nontemporal !1
  %w = call noundef i32 @f(ptr nonnull byval(i32) %p) #0
  ret i32 %v
}
attributes #0 = { nounwind uwtable }
!0 = !{}
!1 = !{i32 1}
";

#[test]
fn noise_is_hidden_unless_it_is_asked_for() {
    let workbench = compared(NOISY, NOISY);
    let quiet = [
        "  define i32 @f(ptr %p)",
        "  entry:",
        "  %v = load i32, ptr %p",
        "  %w = call i32 @f(ptr %p)",
        "  ret i32 %v",
    ];
    assert_eq!(lines(&workbench), quiet);
    workbench.set_options(options(true, Noise::empty()));
    assert_eq!(
        lines(&workbench)[2],
        "  %v = load i32, ptr %p, align 4, !noundef !0, !nontemporal !1"
    );
}

#[test]
fn noise_shows_where_it_is_the_change_and_can_be_ignored() {
    let cases = [
        ("%p, align 4", "%p, align 8", Noise::ALIGNMENT, "ptr %p, align 4", "ptr %p, align 8"),
        (", !noundef !0", "", Noise::METADATA, "ptr %p, !noundef !0", "load i32, ptr %p"),
        ("ptr nonnull ", "ptr ", Noise::ATTRIBUTES, "@f(ptr nonnull %p)", "call i32 @f(ptr %p)"),
        ("align 4 %p", "align 8 %p", Noise::ALIGNMENT, "(ptr align 4 %p)", "(ptr align 8 %p)"),
        ("nounwind uw", "cold nounwind uw", Noise::ATTRIBUTES, "(ptr %p)", "(ptr %p) cold"),
    ];
    for (old, new, kind, removed, added) in cases {
        let workbench = compared(NOISY, &NOISY.replace(old, new));
        let lines = lines(&workbench);
        let first = |sign| lines.iter().find(|line| line.starts_with(sign)).unwrap();
        assert!(first('-').ends_with(removed) && first('+').ends_with(added), "{lines:#?}");

        let subject = workbench.find("f").unwrap();
        workbench.set_options(options(false, Noise::all() - kind - Noise::ATTRIBUTES));
        assert_eq!(workbench.status(subject, 0..1), Ok(Status::Changed), "{new}");
        workbench.set_options(options(false, kind));
        assert_eq!(workbench.status(subject, 0..1), Ok(Status::Same), "{new}");
        assert_eq!(workbench.diff(subject, 0..1).unwrap().status, Status::Same, "{new}");
        assert!(workbench.caveats(subject, 0..1)[0].starts_with("Left out of the comparison"));
    }
}

#[test]
fn what_is_ignored_is_still_checked() {
    let function = |attribute| format!("define {attribute} i8 @f(i8 %x) {{\n  ret i8 %x\n}}\n");
    let workbench = compared(&function(""), &function("range(i8 0, 1)"));
    workbench.set_options(options(false, Noise::all()));
    assert!(workbench.check(workbench.find("f").unwrap(), 0..1).unwrap().is_some());
}

#[test]
fn a_call_of_a_namesake_shows_that_it_is_another() {
    let caller = |callee: &str| {
        let declarations = "declare void @_ZN1aC1Ev()\ndeclare void @_ZN1aC2Ev()\n";
        format!("define void @f() {{\n  call void @{callee}()\n  ret void\n}}\n{declarations}")
    };
    let lines = lines(&compared(&caller("_ZN1aC1Ev"), &caller("_ZN1aC2Ev")));
    assert_eq!(lines[2..4], ["- call void @a::a()", "+ call void @a::a#2()"]);
}

#[test]
fn cpp_is_legible_for_either_abi() {
    let source = "namespace geo { int area(int); int area(float); void log(const char *);
        int both() { log(0); return area(1) + area(1.0f); } }";
    for target in ["x86_64-linux-gnu", "x86_64-pc-windows-msvc"] {
        let target = format!("--target={target}");
        let flags = [&*target, "-O1", "-S", "-emit-llvm", "-xc++", "-", "-o", "-"];
        let text = String::from_utf8(oracle::run("clang-22", &flags, source.as_bytes())).unwrap();
        let workbench = compared(&text, &text);
        assert!(workbench.entries(0..1)[0].title.starts_with("geo::both("));
        let shown = lines(&workbench).join("\n");
        for name in ["@geo::both()", "@geo::log(ptr", "@geo::area(int)(", "@geo::area(float)("] {
            assert!(shown.contains(name), "{name} in {shown}");
        }
        let drawing =
            workbench.draw(workbench.find("geo::both").unwrap(), 0..1, Folding::OFF).unwrap();
        let symbol = if target.ends_with("msvc") { "?log@geo" } else { "_ZN3geo3log" };
        for query in [symbol, "geo::log(char const"] {
            assert_eq!(drawing.search(View::After, query).len(), 1, "{query}");
        }
    }
}
