//! Each kind of wrong rewrite that the test refutes, beside right ones that look like it.

use passlens::interpreter::{Checker, Options, Scope};
use passlens::verdict::Verdict;
use passlens_tests::module;

const GLOBALS: &str = "@public = global i16 0\n@inner = internal global i16 0\n@slot = global ptr null\n\
    declare void @keep(ptr)\ndeclare void @peek(ptr readonly captures(none))\ndeclare void @other()\n\
    declare void @local(ptr captures(none)) memory(argmem: readwrite)\ndeclare ptr @fetch()\n\
    declare i16 @measure(ptr) memory(argmem: read) nounwind willreturn\n\
    declare i16 @next()\ndeclare i32 @memcmp(ptr, ptr, i64)\ndeclare void @free(ptr)\n";

/// Both versions are in one text, in which `«a|b»` is `a` before and `b` after. A counterexample
/// must show its difference again when it is run alone.
fn verdict_in(scope: Scope, text: &str) -> String {
    let [before, after] = [0, 1].map(|side| {
        let parts = text.split(['«', '»']).enumerate().map(|(index, part)| match index % 2 {
            0 => part,
            _ => part.split('|').nth(side).unwrap(),
        });
        module(&format!("{GLOBALS}define {}", parts.collect::<String>().replace("; ", "\n")))
    });
    let (checker, id) = (Checker::new(&before, &after, scope), before.find("f").unwrap());
    let verdict = checker.check(id);
    if let Verdict::Differs(found) = &verdict {
        let mut options = Options::default();
        options.stub_calls = true;
        assert_eq!(checker.run(id, &found.input, &options).unwrap().1, verdict, "{text}");
    }
    verdict.to_string()
}

/// Each verdict has the text that goes with it.
fn expect(word: &str, cases: &[(&str, &str)]) {
    let verdicts = cases.iter().map(|(text, want)| (text, want, verdict_in(Scope::Function, text)));
    let wrong = verdicts.filter(|(_, want, got)| !got.starts_with(word) || !got.contains(**want));
    let wrong: Vec<String> = wrong.map(|(text, _, got)| format!("{text}\n    {got}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn expect_agreement(texts: &[&str]) {
    expect("agrees", &texts.iter().map(|text| (*text, "")).collect::<Vec<_>>());
}

#[test]
fn poison_and_undef_are_inputs_where_they_are_allowed() {
    expect(
        "differs",
        &[
            (
                "i1 @f(i1 %a, i1 %b) { %r = «select i1 %a, i1 true, i1 %b|or i1 %a, %b»; ret i1 %r }",
                "@f(true, poison)",
            ),
            ("i16 @f(i16 %x) { %r = «mul i16 %x, 2|add i16 %x, %x»; ret i16 %r }", "@f(undef)"),
            ("i16 @f(i16 %x) { %r = «and i16 %x, 0|xor i16 %x, %x»; ret i16 %r }", "@f(undef)"),
            (
                "i16 @f() { %n = call i16 @next(); %r = «freeze i16 %n|add i16 %n, 0»; ret i16 %r }",
                "@next returns poison",
            ),
            (
                "void @f() { %m = alloca i16; %v = load i16, ptr %m; %z = freeze i16 %v; %c = icmp eq i16 «%z|%v», 0; br i1 %c, label %a, label %a; a:; ret void }",
                "a branch is undef",
            ),
            ("i16 @f() { ret i16 «undef|poison» }", "After, it returns poison"),
            (
                "<2 x i16> @f(<2 x i16> %x) { %r = «freeze <2 x i16> %x|add <2 x i16> %x, zeroinitializer»; ret <2 x i16> %r }",
                "poison",
            ),
        ],
    );
    expect_agreement(&[
        "i1 @f(i1 %a, i1 noundef %b) { %r = «select i1 %a, i1 true, i1 %b|or i1 %a, %b»; ret i1 %r }",
        "i16 @f(i16 noundef %x) { %r = «mul i16 %x, 2|add i16 %x, %x»; ret i16 %r }",
        "i8 @f(i8 %x) { %h = lshr i8 %x, 1; «%r = sdiv exact i8 %h, %x|%r = sdiv i8 %h, %x»; ret i8 %r }",
        "i16 @f(i16 %x) { %r = «add i16 %x, %x|mul i16 %x, 2»; ret i16 %r }",
        "i16 @f(i1 %c) { %r = «select i1 %c, i16 -1, i16 0|sext i1 %c to i16»; ret i16 %r }",
        "i16 @f(i1 %c) { %r = «sext i1 %c to i16|select i1 %c, i16 -1, i16 0»; ret i16 %r }",
    ]);
}

#[test]
fn a_difference_counts_only_if_no_choice_of_freeze_removes_it() {
    expect(
        "differs",
        &[
            (
                "i8 @f() { «%z = freeze i2 poison; %r = zext i2 %z to i8|%r = add i8 4, 0»; ret i8 %r }",
                "After, it returns 4",
            ),
            (
                "i32 @f() { «%z = freeze i32 poison; %r = or i32 %z, 1|%r = add i32 8, 0»; ret i32 %r }",
                "After, it returns 8",
            ),
            (
                "i2 @f() { %a = freeze i2 poison; %b = freeze i2 poison; %r = sub i2 %a, «%a|%b»; ret i2 %r }",
                "Before, it returns 0",
            ),
        ],
    );
    expect_agreement(&[
        "i8 @f() { «%z = freeze i2 poison; %r = zext i2 %z to i8|%r = add i8 3, 0»; ret i8 %r }",
        "i32 @f() { «%r = freeze i32 poison|%r = add i32 777, 0»; ret i32 %r }",
    ]);
    expect(
        "not checked",
        &[(
            "i32 @f() { «%z = freeze i32 poison; %r = mul i32 %z, 3|%r = add i32 777, 0»; ret i32 %r }",
            "a freeze",
        )],
    );
}

#[test]
fn rare_numbers_are_tried() {
    expect(
        "differs",
        &[
            (
                "i8 @f(i8 %x) { %m = mul i8 %x, %x; %n = mul i8 %m, %x; %c = icmp eq i8 %n, 77; %r = «zext i1 %c to i8|and i8 %x, 0»; ret i8 %r }",
                "Before, it returns 1",
            ),
            (
                "i1 @f(i64 %x) { %r = «icmp ult i64 %x, %x|icmp eq i64 %x, 987654321»; ret i1 %r }",
                "@f(987654321)",
            ),
        ],
    );
}

#[test]
fn buffers_are_short_misaligned_and_overlapping() {
    expect(
        "differs",
        &[
            (
                "i8 @f(ptr noundef %p) { «%r = load i8, ptr %p|%w = load i16, ptr %p, align 1; %r = trunc i16 %w to i8»; ret i8 %r }",
                "(buffer of 1)",
            ),
            ("void @f(ptr %p) { store i64 0, ptr %p, align «2|8»; ret void }", "(buffer at "),
            (
                "void @f() { %m = alloca i32, align 1; store volatile i32 0, ptr %m, align «1|4»; ret void }",
                "not aligned",
            ),
            (
                "i8 @f(ptr %p, ptr %q) { %n = getelementptr i8, ptr %p, i64 4; «store i8 99, ptr %q; %r = load i8, ptr %n|%r = load i8, ptr %n; store i8 99, ptr %q»; ret i8 %r }",
                "%p+4",
            ),
            (
                "i16 @f(ptr %p) { store i16 1, ptr @public; store i16 2, ptr %p; «%r = load i16, ptr @public|%r = add i16 1, 0»; ret i16 %r }",
                "@f(@public)",
            ),
        ],
    );
    expect_agreement(&[
        "i8 @f(ptr dereferenceable(2) %p) { «%r = load i8, ptr %p|%w = load <2 x i8>, ptr %p, align 1; %r = extractelement <2 x i8> %w, i32 0»; ret i8 %r }",
        "void @f(ptr align 8 %p) { store i64 0, ptr %p, align «2|8»; ret void }",
    ]);
}

#[test]
fn variables_hold_other_values_and_internal_ones_count() {
    let stale = "i16 @f() { «%r = load i16, ptr @inner|%r = add i16 0, 0»; ret i16 %r }";
    let lost = "void @f() { «store i16 1, ptr @inner|»; ret void }";
    expect(
        "differs",
        &[
            (
                "i16 @f() { «%r = load i16, ptr @public|%r = add i16 0, 0»; ret i16 %r }",
                "Given: @public = [i16 1].",
            ),
            (stale, "Given: @inner = [i16 1]."),
            (lost, "at @inner"),
        ],
    );
    for unseen in [stale, lost] {
        assert!(verdict_in(Scope::Module, unseen).starts_with("agrees"), "{unseen}");
    }
    let read = format!("{lost}\ndefine i16 @get() {{ %r = load i16, ptr @inner; ret i16 %r }}");
    assert!(verdict_in(Scope::Module, &read).starts_with("differs"));
}

#[test]
fn unknown_functions_reach_all_that_has_escaped() {
    expect(
        "differs",
        &[
            (
                "i16 @f() { %m = alloca i16; store ptr %m, ptr @slot; store i16 50, ptr %m; call void @other(); «%r = load i16, ptr %m|%r = add i16 50, 0»; store ptr null, ptr @slot; ret i16 %r }",
                "calls write memory",
            ),
            (
                "void @f() { %m = alloca i16; %h = alloca ptr; store ptr %m, ptr %h; store i16 «1|2», ptr %m; call void @peek(ptr %h); ret void }",
                "an object that has escaped",
            ),
            (
                "void @f(ptr %p) { «store i16 70, ptr %p|»; call void @other(); store i16 0, ptr %p; ret void }",
                "makes a call of @other() with the byte 0x46 at %p",
            ),
            (
                "i16 @f() { «call void @other(); %r = load i16, ptr @public|%r = load i16, ptr @public; call void @other()»; ret i16 %r }",
                "calls write memory",
            ),
            (
                "i16 @f() { %m = alloca i16; call void @keep(ptr %m); %q = call ptr @fetch(); store i16 1, ptr %m; store i16 2, ptr %q; «%r = load i16, ptr %m|%r = add i16 1, 0»; ret i16 %r }",
                "calls return escaped pointers",
            ),
            (
                "i16 @f(ptr %p) { «store i16 300, ptr %p; %r = call i16 @measure(ptr %p)|%r = call i16 @measure(ptr %p); store i16 300, ptr %p»; ret i16 %r }",
                "Before, it returns",
            ),
        ],
    );
    expect_agreement(&[
        "i16 @f() { %m = alloca i16; call void @local(ptr %m); store i16 5, ptr %m; call void @other(); «%r = load i16, ptr %m|%r = add i16 5, 0»; ret i16 %r }",
        "i16 @f() { %m = alloca i16; store i16 5, ptr %m; call void @peek(ptr %m); «%r = load i16, ptr %m|%r = add i16 5, 0»; ret i16 %r }",
        "void @f(ptr noalias %p) { «store i16 70, ptr %p|»; call void @other(); store i16 0, ptr %p; ret void }",
        "i16 @f() { %m = alloca i16; store i16 5, ptr @public; call void @local(ptr %m); «%r = load i16, ptr @public|%r = add i16 5, 0»; ret i16 %r }",
        "void @f(ptr %p) { «store i16 70, ptr %p|»; call void @free(ptr %p); ret void }",
        "i16 @f(ptr noalias %p, ptr %q) { «store i16 3, ptr %q; %r = call i16 @measure(ptr %p)|%r = call i16 @measure(ptr %p); store i16 3, ptr %q»; ret i16 %r }",
        "i16 @f(ptr %p) { %a = call i16 @measure(ptr %p); «%v = load i16, ptr %p; store i16 %v, ptr %p; %b = call i16 @measure(ptr %p)|%b = add i16 %a, 0»; %r = sub i16 %a, %b; ret i16 %r }",
    ]);
}

#[test]
fn false_attributes_and_lifetimes_count() {
    expect(
        "differs",
        &[
            (
                "i16 @f() «|memory(argmem: read)» { %r = load i16, ptr @public; ret i16 %r }",
                "it reads @public",
            ),
            ("void @f() «|memory(read)» { call void @other(); ret void }", "memory attribute"),
            (
                "void @f(ptr «|readonly» %p) { %n = getelementptr i8, ptr %p, i64 1; store i8 0, ptr %n; ret void }",
                "writes through %p",
            ),
            ("i8 @f(ptr «|writeonly» %p) { %r = load i8, ptr %p; ret i8 %r }", "reads through %p"),
            (
                "void @f(ptr «|readonly» %p) { call void @keep(ptr %p); ret void }",
                "lets a callee write",
            ),
            (
                "void @f(ptr «|captures(none)» %p) { store ptr %p, ptr @slot; ret void }",
                "captures(none)",
            ),
            (
                "void @f(ptr «|noalias» %p, ptr %q) { store i8 0, ptr %p; store i8 0, ptr %q; ret void }",
                "noalias",
            ),
            ("void @f() «|noreturn» { ret void }", "noreturn"),
            ("i16 @f(i16 «|returned» %x) { ret i16 0 }", "returned"),
            ("«|nofpclass(inf)» float @f(float %x) { ret float %x }", "inf"),
            ("void @f(ptr noundef «|dereferenceable_or_null(64)» %p) { ret void }", "for 64 bytes"),
            (
                "void @f(ptr noundef %p) { «|call void @llvm.assume(i1 true) [\"align\"(ptr %p, i64 8)]»; ret void }",
                "assumption of align",
            ),
            (
                "void @f() { %m = alloca i8; «|call void @llvm.lifetime.end.p0(ptr %m)»; store i8 0, ptr %m; ret void }",
                "outside its lifetime",
            ),
            (
                "void @f() { %m = alloca i8; store i8 0, ptr %m; «|call void @llvm.lifetime.start.p0(ptr %m)»; ret void }",
                "outside its lifetime",
            ),
        ],
    );
    expect_agreement(&[
        "void @f(ptr «|readonly» %p, ptr «|writeonly» %q) «|memory(argmem: readwrite)» { %v = load i8, ptr %p; store i8 %v, ptr %q; ret void }",
        "void @f(ptr «|captures(none)» %p) «|memory(none)» { %m = alloca ptr; store ptr %p, ptr %m; ret void }",
        "i1 @f(float nofpclass(nan) %x) { %r = «fcmp ord float %x, 0.0|or i1 true, true»; ret i1 %r }",
    ]);
}

#[test]
fn an_excuse_covers_only_what_it_must_and_is_never_agreement() {
    let compare = |rest: &str| {
        format!("i32 @f(ptr %p, ptr %q) {{ %c = call i32 @memcmp(ptr %p, ptr %q, i64 2); {rest} }}")
    };
    expect(
        "differs",
        &[
            (
                "double @f(double %x, double %y) { %r = «fsub|fdiv» reassoc contract double %x, %y; ret double %r }",
                "",
            ),
            ("float @f(float %x) { %r = fmul nsz float %x, «2.0|-2.0»; ret float %r }", ""),
            ("float @f(float noundef %x) { %r = fmul «|nsz» float %x, 2.0; ret float %r }", "0.0"),
            (
                "float @f() { %r = fdiv float «0.0|1.0», 0.0; ret float %r }",
                "After, it returns inf",
            ),
            (&compare("%z = icmp «eq|ne» i32 %c, 0; %r = zext i1 %z to i32; ret i32 %r"), ""),
            (&compare("%r = «or|sub» i32 0, %c; ret i32 %r"), ""),
        ],
    );
    expect(
        "not checked",
        &[
            (
                "float @f(float %x) { %r = «fsub nsz float 0.0, %x|fneg float %x»; ret float %r }",
                "the result depends on",
            ),
            (
                "float @f() { «%r = fdiv float 0.0, 0.0|%r = bitcast i32 -1 to float»; ret float %r }",
                "the bits of a NaN",
            ),
            (
                &compare(
                    "%r = «add i32 %c, 0|call i32 @llvm.scmp.i32.i32(i32 %c, i32 0)»; ret i32 %r",
                ),
                "magnitude",
            ),
            (
                "float @f(float %x, float %y, float %z) { «%s = fadd reassoc float %x, %y; %r = fadd reassoc float %s, %z|%s = fadd float %y, %z; %r = fadd float %s, %x»; ret float %r }",
                "the result depends on",
            ),
        ],
    );
}

#[test]
fn a_counterexample_is_small_and_defined_if_it_can_be() {
    expect(
        "differs",
        &[
            (
                "i32 @f(i32 %x, <2 x i32> %v, ptr %p, float %u) { %r = «lshr|ashr» i32 %x, 3; ret i32 %r }",
                "@f(-1, <0, 0>, buffer, 0.0). Before",
            ),
            (
                "i32 @f(i32 %x, i32 %y) { «%r = add i32 %x, 0|%r = add i32 %x, %y»; ret i32 %r }",
                "@f(0, 1). Before",
            ),
        ],
    );
}
