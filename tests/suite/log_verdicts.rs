//! Verdicts on logs that print one function at a time, and so lack much of what it names.

use passlens::log::LogReader;
use passlens::verdict::Verdict;
use passlens::workbench::Workbench;

const START: &str = "*** IR Dump At Start ***
source_filename = \"a.c\"
target datalayout = \"e-p:32:32\"
%pair = type { ptr, i8 }
@limit = constant i8 7
@cells = global [4 x i32] zeroinitializer, align 4
@labels = constant ptr blockaddress(@three, %only)
declare i8 @outside()
define i8 @three() {
  br label %only
only:
  ret i8 3
}
define i8 @pure_caller() {
  %r = call i8 @outside() #0
  ret i8 %r
}
attributes #0 = { nounwind willreturn memory(none) }
!named = !{!0}
!0 = !{i8 0, i8 2}
";

fn dump(pass: &str, body: &str) -> String {
    format!("*** IR Dump After {pass} on f ***\ndefine i8 @f(ptr %p) {{\n  {body}\n}}\n")
}

/// The verdict on each step after the first, which brings `@f`.
fn verdicts(dumps: &[String]) -> Vec<Verdict> {
    let mut reader = LogReader::default();
    reader.push(&(START.to_owned() + &dumps.concat())).unwrap();
    let workbench = Workbench::new(reader.finish().unwrap());
    let f = workbench.find("f").unwrap();
    (1..dumps.len()).map(|step| workbench.check(f, step..step + 1).unwrap().unwrap()).collect()
}

fn verdict(before: &str, after: &str) -> Verdict {
    verdicts(&[dump("First", before), dump("Second", after)]).remove(0)
}

fn holds(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Proved(_) | Verdict::Agrees(_))
}

#[test]
fn globals_callees_types_and_the_layout_come_from_the_start_module() {
    let offset = "%q = getelementptr %pair, ptr null, i32 0, i32 1\n  %r = ptrtoint ptr %q to i8";
    for (code, result) in
        [("%r = load i8, ptr @limit", 7), ("%r = call i8 @three()", 3), (offset, 4)]
    {
        let before = format!("{code}\n  ret i8 %r");
        let right = verdict(&before, &format!("ret i8 {result}"));
        assert!(holds(&right), "{code}: {right}");
        assert_eq!(verdict(&before, "ret i8 9").word(), "differs", "{code}");
    }
}

#[test]
fn what_the_log_lacks_is_not_guessed() {
    let twice = "%a = call i8 @outside() #7\n  %b = call i8 @outside() #7\n  ret i8 %b";
    for (before, after, lack) in [
        ("ret i8 1", "%r = load i8, ptr @switch.table\n  ret i8 %r", "what @switch.table is"),
        ("store ptr @labels, ptr %p\n  ret i8 1", "ret i8 1", "where its labels lead"),
        // This `!0` need not be that of the start module.
        (
            "%v = load i8, ptr %p, !range !0\n  %r = lshr i8 %v, 1\n  ret i8 %r",
            "ret i8 0",
            "!range",
        ),
        (twice, "%a = call i8 @outside() #7\n  ret i8 %a", "what a call promises"),
    ] {
        let Verdict::NotChecked(reason) = verdict(before, after) else { panic!("{before}") };
        assert!(reason.contains(lack) && reason.contains("-print-module-scope"), "{reason}");
    }
}

#[test]
fn a_proof_says_that_it_leaves_out_the_groups_of_calls() {
    let body = |step| format!("%v = call i8 @three() #7\n  %r = {step}\n  ret i8 %r");
    let proof = verdict(&body("mul i8 %v, 2"), &body("shl i8 %v, 1"));
    assert!(proof.word() == "proved" && proof.to_string().contains("leaves them out"), "{proof}");
}

#[test]
fn a_pass_may_have_aligned_a_global_further() {
    let load = |align| format!("%r = load i8, ptr @cells, align {align}\n  ret i8 %r");
    let verdict = verdict(&load(4), &load(64));
    assert!(holds(&verdict), "{verdict}");
}

#[test]
fn the_steps_after_a_miscompile_are_not_blamed() {
    let bodies = ["%r = add i8 1, 2\n  ret i8 %r", "%r = add i8 2, 2\n  ret i8 %r", "ret i8 4"];
    let found = verdicts(&bodies.map(|body| dump("Pass", body)));
    assert!(found[0].word() == "differs" && holds(&found[1]), "{found:?}");
}

#[test]
fn a_pass_is_not_blamed_for_the_loop_pass_before_it() {
    let repeated = |step| {
        format!(
            "loop:\n  %i = phi i8 [ 0, %entry ], [ %next, %loop ]\n  %next = add i8 %i, {step}\n  \
             %more = icmp ult i8 %next, 5\n  br i1 %more, label %loop, label %end\n"
        )
    };
    let (entry, end) = ("entry:\n  br label %loop\n", "end:\n  ret i8 %next\n");
    let whole = |pass, step, end| {
        let code = repeated(step);
        format!("*** IR Dump After {pass} on f ***\ndefine i8 @f() {{\n{entry}{code}{end}}}\n")
    };
    let fragment = format!(
        "*** IR Dump After LICMPass on loop %loop in function f ***\n\n; Preheader:\n{entry}\n\
         ; Loop:\n{}\n; Exit blocks\n{end}",
        repeated(2)
    );
    let tidied = "end:\n  %same = add i8 %next, 0\n  ret i8 %same\n";
    let found = verdicts(&[whole("First", 1, end), fragment, whole("Tidy", 2, tidied)]);
    assert!(found[0].to_string().starts_with("not checked: the log prints only the loop"));
    let later = found[1].to_string();
    assert!(later.starts_with("not checked: the two part on @f(), but that may be"), "{later}");
}
