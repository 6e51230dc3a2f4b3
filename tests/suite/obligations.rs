//! The texts that the prover is given.

use passlens::verdict::{Proof, Verdict};
use passlens::workbench::{Input, Obligation, Workbench};

fn obligation(workbench: &Workbench, name: &str) -> Obligation {
    let obligation = workbench.obligation(workbench.find(name).unwrap(), 0..1).unwrap().unwrap();
    for text in &obligation.texts {
        assert_eq!(passlens::read(text).first_error(), None, "{text}");
    }
    obligation
}

#[test]
fn an_obligation_has_what_the_function_reaches_and_no_debug_information() {
    let adds: String = (0..5000).map(|at| format!("  %v{at} = add i8 %x, 1\n")).collect();
    let text = |step| {
        format!(
            "@table = constant ptr @near\n@unrelated = global i8 0\n\
             define i8 @near() {{\n  ret i8 1\n}}\n\
             define internal i8 @huge(i8 %x) {{\n{adds}  ret i8 %x\n}}\n\
             define i8 @f(i8 %x) {{\n  %p = load ptr, ptr @table\n  %y = call i8 @huge(i8 %x)\n  \
             %r = {step}, !dbg !0\n  ret i8 %r\n}}\n\
             !0 = !DILocation(line: 3, scope: !1)\n!1 = distinct !DISubprogram(name: \"f\")\n"
        )
    };
    let texts = ["mul i8 %y, 2", "shl i8 %y, 1"].map(|step| Input::read(&text(step)));
    let obligation = obligation(&Workbench::of_texts(texts), "f");
    assert!(obligation.is_abridged);
    for text in &obligation.texts {
        assert!(text.contains("define i8 @near") && text.contains("declare i8 @huge"), "{text}");
        assert!(!text.contains("@unrelated") && !text.contains("!DI"), "{text}");
    }
}

#[test]
fn the_test_stands_until_a_proof_is_brought() {
    let function =
        |name, step| format!("define i8 @{name}(i8 %x) {{\n %r = {step}\n ret i8 %r\n}}\n");
    let text = function("src", "mul i8 %x, 2") + &function("tgt", "shl i8 %x, 1");
    let (workbench, _) = Workbench::of_versions(Input::read(&text), None, None).unwrap();
    let [before, after] = obligation(&workbench, "tgt").texts;
    assert!(before.contains("mul") && !before.contains("shl"), "{before}");
    assert!(after.contains("@src(") && after.contains("shl") && !after.contains("mul"), "{after}");

    let subject = workbench.find("tgt").unwrap();
    let tested = workbench.test(subject, 0..1).unwrap().unwrap();
    assert!(tested.awaits_proof && matches!(tested.verdict, Verdict::Agrees(_)));
    let concluded = workbench.conclude(subject, 0..1, Proof::Complete(None)).unwrap();
    assert_eq!(concluded, Some(Verdict::Proved(None)));
    assert!(!workbench.test(subject, 0..1).unwrap().unwrap().awaits_proof);
    assert_eq!(workbench.obligation(subject, 0..1).unwrap(), None);
}
