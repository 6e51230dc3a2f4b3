//! What the prover proves, and what it must not. Each case is a source, a target, and their globals.

use passlens::ir::Module;
use passlens::prover::prove;
use passlens::verdict::{Proof, Verdict};
use passlens_tests::{module, optimise, verdict};

const GLOBALS: &str = r#"
@g = global i32 0
@h = global i32 0
@elsewhere = external global i8
@table = constant [4 x i16] [i16 10, i16 20, i16 30, i16 40]
declare void @use(i32)
declare i32 @next()
declare void @touch(ptr)
declare void @only(ptr) nounwind willreturn memory(argmem: readwrite)
declare i32 @peek(ptr) nounwind willreturn memory(read)
!0 = !{i8 0, i8 4}
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
"#;

/// A signature and two bodies, in which `;` ends a line. The second may start with a signature of
/// its own, up to `=>`.
type Case = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const RIGHT: &[Case] = &[
    ("i32 @f(i32 %x, i32 %y)", "%a = add nsw i32 %x, %y; %b = sub i32 %a, %x; ret i32 %b", "ret i32 %y"),
    ("i1 @f(i32 %x)", "%a = add nsw i32 %x, 1; %c = icmp sgt i32 %a, %x; ret i1 %c", "ret i1 true"),
    ("i8 @f(i8 %x)", "%r = udiv i8 %x, 3; ret i8 %r", "%w = zext i8 %x to i32; %m = mul i32 %w, 171; %s = lshr i32 %m, 9; %r = trunc i32 %s to i8; ret i8 %r"),
    ("i1 @f(i1 %a, i1 %b)", "%r = select i1 %a, i1 %b, i1 false; ret i1 %r", "%z = freeze i1 %b; %r = and i1 %a, %z; ret i1 %r"),
    ("i32 @f(i32 %x)", "%r = add i32 %x, %x; ret i32 %r", "%r = shl i32 %x, 1; ret i32 %r"),
    ("i32 @f(i32 noundef %x)", "%r = add i32 %x, undef; ret i32 %r", "%r = mul i32 %x, %x; ret i32 %r"),
    ("i32 @f(i32 %x)", "%z = freeze i32 poison; ret i32 %z", "%z = freeze i32 %x; ret i32 %z"),
    ("i8 @f(i8 %x, i1 %c)", "%a = freeze i8 %x; %b = freeze i8 poison; %r = select i1 %c, i8 %b, i8 %a; ret i8 %r", "%a = freeze i8 %x; %r = select i1 %c, i8 0, i8 %a; ret i8 %r"),
    ("i8 @f(<2 x i8> %v)", "%a = extractelement <2 x i8> %v, i32 0; %b = extractelement <2 x i8> %v, i32 1; %r = xor i8 %b, %a; ret i8 %r", "%r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v); ret i8 %r"),
    ("i8 @f(<2 x i8> noundef %v)", "%w = bitcast <2 x i8> %v to i16; %r = trunc i16 %w to i8; ret i8 %r", "%r = extractelement <2 x i8> %v, i32 0; ret i8 %r"),
    ("i16 @f(i2 %i)", "switch i2 %i, label %d [i2 0, label %a i2 1, label %b]; a: ret i16 10; b: ret i16 20; d: unreachable", "%w = zext i2 %i to i64; %p = getelementptr inbounds i16, ptr @table, i64 %w; %r = load i16, ptr %p; ret i16 %r"),
    ("i32 @f(ptr noalias %p, ptr %q)", "store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 %r", "store i32 2, ptr %q; store i32 1, ptr %p; ret i32 1"),
    ("i32 @f()", "store i32 1, ptr @g; store i32 2, ptr @h; call void @only(ptr @h); %r = load i32, ptr @g; ret i32 %r", "store i32 2, ptr @h; call void @only(ptr @h); store i32 1, ptr @g; ret i32 1"),
    ("i32 @f(i32 %x)", "%s = alloca i32; store i32 %x, ptr %s; call void @use(i32 0); %r = load i32, ptr %s; ret i32 %r", "call void @use(i32 0); ret i32 %x"),
    ("void @f()", "%s = alloca i32; store i32 1, ptr %s; store i32 2, ptr %s; call void @touch(ptr %s); store i32 3, ptr %s; ret void", "%s = alloca i32, align 16; store i32 2, ptr %s; call void @touch(ptr %s); ret void"),
    ("void @f(ptr %p)", "store i16 0, ptr %p, align 1; %q = getelementptr i8, ptr %p, i64 2; store i8 0, ptr %q; ret void", "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false); ret void"),
    ("i8 @f(ptr %p)", "%s = alloca i32; call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 4, i1 false); %r = load i8, ptr %s; ret i8 %r", "%r = load i8, ptr %p; ret i8 %r"),
    ("i8 @f(ptr dereferenceable(1) %p, i1 %c)", "br i1 %c, label %a, label %b; a: %v = load i8, ptr %p; ret i8 %v; b: ret i8 0", "%v = load i8, ptr %p; %r = select i1 %c, i8 %v, i8 0; ret i8 %r"),
    ("i1 @f(ptr %p)", "%v = load i8, ptr %p, !range !0; %c = icmp ult i8 %v, 4; ret i1 %c", "ret i1 true"),
    ("i32 @f(ptr %p)", "%a = call i32 @peek(ptr %p); %b = call i32 @peek(ptr %p); ret i32 %b", "%a = call i32 @peek(ptr %p); ret i32 %a"),
    ("i32 @f(ptr %p)", "%v = load i32, ptr %p, !tbaa !3; %r = or i32 %v, 0; ret i32 %r", "i32 @f(ptr readonly captures(none) %p) nounwind memory(argmem: read) => %v = load i32, ptr %p, !tbaa !3; ret i32 %v"),
    ("float @f(float %x, float %y)", "%a = fadd float %x, %y; %b = fneg float %a; %r = fneg float %b; ret float %r", "%r = fadd float %y, %x; ret float %r"),
    ("i1 @f(double %x, double %y)", "%c = fcmp olt double %x, %y; %r = xor i1 %c, true; ret i1 %r", "%r = fcmp uge double %x, %y; ret i1 %r"),
    ("i32 @f(i32 noundef %x)", "br label %l; l: %i = phi i32 [0, %0], [%j, %l]; %s = phi i32 [0, %0], [%t, %l]; %t = add i32 %s, %x; %j = add i32 %i, 1; %c = icmp ult i32 %j, 100; br i1 %c, label %l, label %e; e: ret i32 %t", "%r = mul i32 %x, 100; ret i32 %r"),
    ("i2 @f(i2 noundef %n)", "br label %l; l: %i = phi i2 [0, %0], [%j, %l]; %j = add i2 %i, 1; %c = icmp eq i2 %i, %n; br i1 %c, label %e, label %l; e: ret i2 %i", "ret i2 %n"),
];

/// The interpreter confirms each of these.
#[rustfmt::skip]
const WRONG: &[Case] = &[
    ("i1 @f(i1 %a, i1 %b)", "%r = select i1 %a, i1 %b, i1 false; ret i1 %r", "%r = and i1 %a, %b; ret i1 %r"),
    ("i32 @f(i32 %x)", "%r = mul i32 %x, 2; ret i32 %r", "%r = add i32 %x, %x; ret i32 %r"),
    ("i32 @f(i32 %x)", "%z = freeze i32 %x; ret i32 %z", "ret i32 %x"),
    ("i1 @f()", "%z = freeze i1 undef; ret i1 %z", "ret i1 undef"),
    ("i32 @f(i1 %c, i32 %x)", "%r = select i1 %c, i32 %x, i32 undef; ret i32 %r", "ret i32 %x"),
    // No test would hit upon the one input of each of the next four.
    ("i1 @f(i32 %x)", "%m = mul i32 %x, 2654435761; %c = icmp eq i32 %m, 12345; ret i1 %c", "ret i1 false"),
    ("i1 @f(ptr %p)", "%x = load i32, ptr %p; %m = mul i32 %x, 40503; %c = icmp eq i32 %m, 77; ret i1 %c", "ret i1 false"),
    ("i1 @f()", "%x = load i32, ptr @g; %m = mul i32 %x, 40503; %c = icmp eq i32 %m, 77; ret i1 %c", "ret i1 false"),
    ("i1 @f()", "%x = call i32 @next(); %m = mul i32 %x, 40503; %c = icmp eq i32 %m, 77; ret i1 %c", "%x = call i32 @next(); ret i1 false"),
    ("i32 @f(ptr %p, ptr %q)", "store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 %r", "store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1"),
    ("i16 @f(ptr %p)", "%r = load i16, ptr %p, align 1; ret i16 %r", "%r = load i16, ptr %p, align 2; ret i16 %r"),
    ("i8 @f(ptr %p)", "%r = load i8, ptr %p; ret i8 %r", "%w = load i16, ptr %p, align 1; %r = load i8, ptr %p; ret i8 %r"),
    ("void @f()", "store i32 1, ptr @g; call void @use(i32 0); store i32 2, ptr @g; ret void", "call void @use(i32 0); store i32 2, ptr @g; ret void"),
    ("void @f()", "call void @use(i32 1); call void @use(i32 2); ret void", "call void @use(i32 2); call void @use(i32 1); ret void"),
    ("i32 @f(ptr %p)", "%a = call i32 @peek(ptr %p); store i32 5, ptr %p; %b = call i32 @peek(ptr %p); ret i32 %b", "%a = call i32 @peek(ptr %p); store i32 5, ptr %p; ret i32 %a"),
    ("void @f(ptr %p)", "%v = load volatile i32, ptr %p; ret void", "ret void"),
    ("void @f(ptr %p)", "store i32 1, ptr %p; ret void", "void @f(ptr readonly %p) => store i32 1, ptr %p; ret void"),
    ("i8 @f(i8 %n)", "br label %l; l: %i = phi i8 [0, %0], [%j, %l]; %j = add i8 %i, 1; %c = icmp ult i8 %j, %n; br i1 %c, label %l, label %e; e: ret i8 %j", "ret i8 %n"),
];

/// Wrong too, in ways that a run need not show.
#[rustfmt::skip]
const UNPROVABLE: &[Case] = &[
    ("ptr @f(ptr %p)", "%i = ptrtoint ptr %p to i64; %q = inttoptr i64 %i to ptr; ret ptr %q", "ret ptr %p"),
    ("ptr @f(ptr %p, ptr %q)", "%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr %p, ptr %q; ret ptr %r", "ret ptr %q"),
    ("ptr @f(ptr %p)", "%q = getelementptr i8, ptr %p, i64 9; ret ptr %q", "%q = getelementptr inbounds i8, ptr %p, i64 9; ret ptr %q"),
    ("i8 @f(i64 %i)", "%p = inttoptr i64 %i to ptr; %r = load i8, ptr %p; ret i8 %r", "%p = getelementptr i8, ptr null, i64 %i; %r = load i8, ptr %p; ret i8 %r"),
    ("i8 @f(ptr %p)", "%s = alloca i64, align 8; %i = ptrtoint ptr %p to i64; store i64 %i, ptr %s; %q = load ptr, ptr %s; %r = load i8, ptr %q; ret i8 %r", "unreachable"),
    ("void @f(ptr %p)", "%v = load i32, ptr %p; ret void", "%v = load i32, ptr %p; store i32 %v, ptr %p; ret void"),
    ("i8 @f(ptr %p)", "%v = load i8, ptr %p; call void @use(i32 0); ret i8 0", "call void @use(i32 0); %v = load i8, ptr %p; ret i8 0"),
    ("i32 @f(i32 %x)", "call void @use(i32 0); %r = udiv i32 1, %x; ret i32 %r", "%r = udiv i32 1, %x; call void @use(i32 0); ret i32 %r"),
    ("i32 @f(ptr %p)", "%v = load i32, ptr %p; ret i32 %v", "%v = load i32, ptr %p, !tbaa !3; ret i32 %v"),
    ("void @f()", "call void @use(i32 0); ret void", "call void @use(i32 0) nounwind; ret void"),
    ("void @f()", "call void @use(i32 0); ret void", "void @f() nounwind => call void @use(i32 0); ret void"),
    ("void @f(ptr %p)", "call void @touch(ptr %p); ret void", "void @f(ptr captures(none) %p) => call void @touch(ptr %p); ret void"),
    ("void @f()", "%s = alloca i8; call void @touch(ptr %s); ret void", "%s = alloca i8; tail call void @touch(ptr %s); ret void"),
    ("void @f()", "%s = alloca i8; call void @llvm.lifetime.start.p0(ptr %s); store i8 1, ptr %s; ret void", "%s = alloca i8; store i8 1, ptr %s; call void @llvm.lifetime.start.p0(ptr %s); ret void"),
    ("void @f(i1 noundef %c)", "br i1 %c, label %l, label %e; l: br label %l; e: ret void", "ret void"),
    ("float @f(float %x)", "%r = fadd float %x, 1.0; ret float %r", "%r = fadd reassoc float %x, 1.0; ret float %r"),
    ("i8 @f()", "%s = alloca i8; store i8 1, ptr %s; %v = load volatile i8, ptr %s; ret i8 %v", "%s = alloca i8; store i8 2, ptr %s; %v = load volatile i8, ptr %s; ret i8 %v"),
    ("void @f(ptr %p)", "store volatile i8 1, ptr %p; unreachable", "unreachable"),
    ("void @f(ptr %p)", "%v = select i1 undef, i16 0, i16 257; store i16 %v, ptr %p; ret void", "store i16 1, ptr %p; ret void"),
    ("<2 x i8> @f()", "%a = and <2 x i8> undef, <i8 3, i8 3>; %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer; %r = freeze <2 x i8> %s; ret <2 x i8> %r", "ret <2 x i8> <i8 1, i8 2>"),
    ("void @f(ptr %p, ptr %q)", "call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false); ret void", "call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 2, i1 false); ret void"),
    ("void @f(ptr %p)", "call void @touch(ptr byval(i32) align 1 %p); ret void", "call void @touch(ptr byval(i32) align 16 %p); ret void"),
    ("void @f(ptr byval(i8) %p)", "call void @touch(ptr %p); ret void", "tail call void @touch(ptr %p); ret void"),
    ("i8 @f()", "%p = getelementptr i8, ptr @elsewhere, i64 1; %v = load i8, ptr %p; ret i8 %v", "unreachable"),
    ("i1 @f(i1 %x)", "ret i1 %x", "%s = alloca i8; %w = zext i1 %x to i8; store i8 %w, ptr %s; %r = load i1, ptr %s; ret i1 %r"),
    ("ptr @f(ptr noundef %p)", "%i = ptrtoint ptr %p to i64; %n = sub i64 0, %i; %q = getelementptr i8, ptr %p, i64 %n; ret ptr %q", "ret ptr null"),
    ("void @f(ptr %p)", "%q = getelementptr inbounds i8, ptr %p, i64 1; call void @touch(ptr noundef %q); ret void", "%v = load i8, ptr %p; %q = getelementptr inbounds i8, ptr %p, i64 1; call void @touch(ptr noundef %q); ret void"),
    ("i32 @f(float noundef %x)", "ret i32 0", "%a = fdiv float %x, %x; %b = fdiv float %x, %x; %i = bitcast float %a to i32; %j = bitcast float %b to i32; %r = xor i32 %i, %j; ret i32 %r"),
    ("float @f(float %x)", "%r = call float @llvm.copysign.f32(float 1.0, float %x); ret float %r", "%r = call nsz float @llvm.copysign.f32(float 1.0, float %x); ret float %r"),
    ("float @f(float %x)", "%r = fneg float %x; ret float %r", "%r = fneg nsz float %x; ret float %r"),
];

#[test]
fn right_rewrites_are_proved() {
    for case in RIGHT {
        assert_eq!(proof(case), Proof::Complete(None), "{case:?}");
        let [before, after] = modules(case);
        assert_eq!(verdict(&before, &after, "f"), Verdict::Proved(None), "{case:?}");
    }
}

#[test]
fn an_undef_choice_between_frozen_values_is_no_alarm() {
    let source = "%a = freeze i8 poison; %b = freeze i8 poison; %r = select i1 undef, i8 %a, i8 %b; ret i8 %r";
    let [before, after] =
        modules(&("i8 @f()", source, "%r = select i1 undef, i8 0, i8 -1; ret i8 %r"));
    let verdict = verdict(&before, &after, "f");
    assert!(!matches!(verdict, Verdict::Differs(_)), "{verdict}");
}

#[test]
fn wrong_rewrites_are_suspect_and_refuted() {
    for case in WRONG {
        assert!(matches!(proof(case), Proof::Suspect(_)), "{case:?}: {:?}", proof(case));
        let [before, after] = modules(case);
        let verdict = verdict(&before, &after, "f");
        assert!(matches!(verdict, Verdict::Differs(_)), "{case:?}: {verdict}\n{:?}", proof(case));
    }
}

#[test]
fn what_no_run_shows_is_still_not_proved() {
    for case in UNPROVABLE {
        assert!(!matches!(proof(case), Proof::Complete(_)), "{case:?}");
        let (signature, source, _) = case;
        let is_endless = source.contains("l: br label %l");
        assert_eq!(
            proof(&(signature, source, source)) == Proof::Complete(None),
            !is_endless,
            "{case:?}"
        );
    }
}

#[test]
fn a_loop_without_a_bound_names_the_one_that_was_tried() {
    let count = "br label %l; l: %i = phi i32 [0, %0], [%j, %l]; %j = add i32 %i, 1; \
        %c = icmp eq i32 %i, %n; br i1 %c, label %e, label %l; e: ret i32 %i";
    let [before, after] = modules(&("i32 @f(i32 noundef %n)", count, "ret i32 %n"));
    assert_eq!(verdict(&before, &after, "f").summary(), "agrees up to 32 iterations");
}

#[test]
fn what_is_not_modelled_ends_the_proof_with_its_name() {
    let atomic = "%v = load atomic i32, ptr @g seq_cst, align 4; ret i32 %v";
    let reason = "the prover does not model atomic accesses";
    assert_eq!(proof(&("i32 @f()", atomic, atomic)), Proof::Abandoned(reason.into()));
    let dead = "br i1 false, label %a, label %b; a: fence seq_cst; br label %b; b: ret i32 1";
    assert_eq!(proof(&("i32 @f()", dead, "ret i32 1")), Proof::Complete(None));
}

#[test]
fn a_function_that_only_writes_may_read_what_it_wrote() {
    let source = "store i8 1, ptr %p; %v = load i8, ptr %p; ret i8 %v";
    let proof = |target| proof(&("i8 @f(ptr writeonly %p)", source, target));
    assert_eq!(proof("store i8 1, ptr %p; ret i8 1"), Proof::Complete(None));
    assert!(matches!(proof("store i8 1, ptr %p; ret i8 7"), Proof::Suspect(_)));
}

#[test]
fn an_intrinsic_with_a_strange_signature_is_not_modelled() {
    let body = "%c = call i1 @llvm.donothing(); %d = call i8 @llvm.umax.i8(i8 1, i4 2); ret i1 %c";
    assert!(matches!(proof(&("i1 @f()", body, body)), Proof::Abandoned(_)));
}

#[test]
fn a_changed_global_is_not_proved_away() {
    let text = |value| {
        format!("@k = global i8 {value}\ndefine i8 @f() {{\n%v = load i8, ptr @k\nret i8 %v\n}}")
    };
    let proof = proof_of(&[module(&text(1)), module(&text(2))], "f");
    assert_eq!(proof, Proof::Abandoned("@k changed".into()));
}

#[test]
fn a_shader_is_proved_by_the_same_prover() {
    let shader = |body: &str| {
        format!(
            "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\nOpName %f \"f\"
            %uint = OpTypeInt 32 0\n%two = OpConstant %uint 2\n%one = OpConstant %uint 1
            %slot = OpTypePointer Function %uint\n%type = OpTypeFunction %uint %uint
            %f = OpFunction %uint None %type\n%x = OpFunctionParameter %uint\n%entry = OpLabel
            {}\nOpReturnValue %r\nOpFunctionEnd",
            body.replace(';', "\n")
        )
    };
    let source = shader(
        "%v = OpVariable %slot Function; OpStore %v %x; %y = OpLoad %uint %v; %r = OpIMul %uint %y %two",
    );
    let proof = |target: &str| proof_of(&[module(&source), module(target)], "f");
    assert_eq!(proof(&optimise(&source, "mem2reg")), Proof::Complete(None));
    assert_eq!(proof(&shader("%r = OpIAdd %uint %x %x")), Proof::Complete(None));
    assert_eq!(proof(&shader("%r = OpShiftLeftLogical %uint %x %one")), Proof::Complete(None));
    assert!(matches!(proof(&shader("%r = OpShiftLeftLogical %uint %x %two")), Proof::Suspect(_)));
}

fn modules((signature, source, target): &Case) -> [Module; 2] {
    let target = target.split_once(" => ").unwrap_or((signature, target));
    [(*signature, *source), target].map(|(signature, body)| {
        module(&format!("define {signature} {{\n{}\n}}{GLOBALS}", body.replace(';', "\n")))
    })
}

fn proof(case: &Case) -> Proof {
    proof_of(&modules(case), "f")
}

fn proof_of([before, after]: &[Module; 2], name: &str) -> Proof {
    prove([before, after], [before, after].map(|module| module.find(name).unwrap()))
}
