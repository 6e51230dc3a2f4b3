//! Passes leave no promise behind that is untrue, and rely on none that LLVM does not make.

use passlens_tests::{optimise, oracle, record, remarks};

/// The result, which LLVM must accept.
#[track_caller]
fn after(text: &str, pipeline: &str) -> String {
    let output = optimise(text, pipeline);
    oracle::assemble(&output, oracle::version(text));
    output
}

/// How often `part` is left in the definition of `@f`.
#[track_caller]
fn left(text: &str, pipeline: &str, part: &str) -> usize {
    let output = after(text, pipeline);
    let (_, rest) = output.split_once(" @f(").expect("it defines @f");
    rest.split("\n}").next().unwrap_or(rest).matches(part).count()
}

#[test]
fn ipsccp_widens_what_functions_and_calls_say_of_argument_memory() {
    let places = [("memory(argmem: readwrite)", ""), ("", "memory(argmem: readwrite)")];
    for (on_function, on_call) in places.into_iter().chain([("argmemonly", "argmemonly")]) {
        let text = format!(
            "@count = internal global i32 0
             define internal void @bump(ptr noalias %p) noinline {on_function} {{
               %old = load i32, ptr %p
               %new = add i32 %old, 2
               store i32 %new, ptr %p
               ret void
             }}
             define internal void @relay(ptr %p) noinline {on_function} {{
               call void @bump(ptr noalias %p) {on_call}
               ret void
             }}
             define i32 @main() {{
               store i32 40, ptr @count
               call void @relay(ptr @count) {on_call}
               %result = load i32, ptr @count
               ret i32 %result
             }}"
        );
        let output = after(&text, "ipsccp");
        assert!(output.contains("store i32 %new, ptr @count"), "{output}");
        assert!(!output.contains("argmem") && !output.contains("noalias"), "{output}");
        let optimised = oracle::run("opt-22", &["-O2", "-S"], output.as_bytes());
        assert_eq!(oracle::behaviour(&String::from_utf8_lossy(&optimised)).0, Some(42));
    }
}

#[test]
fn ipsccp_keeps_a_thread_local_address_an_argument() {
    let text = "@mine = thread_local global i32 0
        define internal i32 @f(ptr %p) {
          %v = load i32, ptr %p
          ret i32 %v
        }
        define i32 @g() {
          %v = call i32 @f(ptr @mine)
          ret i32 %v
        }";
    assert_eq!(left(text, "ipsccp", "load i32, ptr %p"), 1);
}

#[test]
fn jump_threading_looks_through_a_freeze_of_plain_constants_only() {
    let with = |incoming: &str, operand: &str| {
        let text = format!(
            "define i8 @f(i1 %c, i8 %x) {{
             entry:
               br i1 %c, label %side, label %join
             side:
               br label %join
             join:
               %v = phi i8 [ {incoming}, %entry ], [ 1, %side ]
               %zero = mul i8 %x, 0
               %z = freeze i8 {operand}
               %low = icmp slt i8 %z, 5
               br i1 %low, label %yes, label %no
             yes:
               ret i8 %z
             no:
               ret i8 4
             }}"
        );
        left(&text, "jump-threading", "ret i8 4")
    };
    assert_eq!([with("undef", "%v"), with("poison", "%v"), with("2", "%zero")], [1, 1, 1]);
    assert_eq!(with("2", "%v"), 0);
}

#[test]
fn a_frozen_undef_gives_no_trip_count() {
    let text = "define void @f() {
        entry:
          %step = freeze i8 undef
          call void @see(i8 %step)
          br label %loop
        loop:
          %done = icmp eq i8 %step, 0
          br i1 %done, label %exit, label %loop
        exit:
          ret void
        }
        declare void @see(i8)";
    for pass in ["loop-unroll", "loop-deletion"] {
        assert_eq!(left(text, pass, "br i1 %done"), 1, "{pass}");
    }
    for pass in ["sccp", "instcombine"] {
        assert_eq!(left(text, pass, "@see(i8 0)"), 1, "{pass}");
    }
}

#[test]
fn the_folder_makes_no_constant_that_llvm_refuses() {
    let steps = [
        ("ptr", "getelementptr <vscale x 4 x i8>, ptr @g, i64 2"),
        ("ptr", "getelementptr [2 x <vscale x 4 x i8>], ptr @g, i64 0, i64 1"),
        ("ptr", "getelementptr target(\"aarch64.svcount\"), ptr null, i64 1"),
        ("<vscale x 2 x ptr>", "getelementptr i8, ptr @g, <vscale x 2 x i64> splat (i64 1)"),
    ];
    for (ty, step) in steps {
        let text =
            format!("@g = external global i8\ndefine {ty} @f() {{\n%p = {step}\nret {ty} %p\n}}");
        for pass in ["sccp", "instcombine", "early-cse", "gvn", "ipsccp"] {
            assert_eq!(left(&text, pass, "%p = getelementptr"), 1, "{pass}: {step}");
        }
    }
    let tile = "define void @f(ptr %p) {
          %t = bitcast <256 x i32> poison to x86_amx
          call void @llvm.x86.tilestored64.internal(i16 1, i16 4, ptr %p, i64 4, x86_amx %t)
          ret void
        }";
    assert_eq!(left(tile, "sccp,instcombine", "%t = bitcast"), 1);
}

#[test]
fn a_strict_call_is_rounded_when_it_runs() {
    let with = |attribute: &str| {
        let text = format!(
            "define float @f() {attribute} {{
               %root = call float @llvm.sqrt.f32(float 2.0) {attribute}
               ret float %root
             }}"
        );
        left(&text, "sccp", "call")
    };
    assert_eq!([with(""), with("strictfp")], [0, 1]);
}

#[test]
fn a_volatile_memory_intrinsic_is_an_effect() {
    let calls = [
        "void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @port, i64 4, i1 FLAG)",
        "void @llvm.memcpy.inline.p0.p0.i64(ptr %s, ptr @port, i64 4, i1 FLAG)",
        "void @llvm.memmove.p0.p0.i64(ptr %s, ptr @port, i64 4, i1 FLAG)",
        "void @llvm.memset.p0.i64(ptr %s, i8 0, i64 4, i1 FLAG)",
        "void @llvm.memset.inline.p0.i64(ptr %s, i8 0, i64 4, i1 FLAG)",
        "void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %s, i32 7, i64 1, i1 FLAG)",
        "<1 x i32> @llvm.matrix.column.major.load.v1i32.i64(ptr @port, i64 1, i1 FLAG, \
         i32 1, i32 1)",
        "void @llvm.matrix.column.major.store.v1i32.i64(<1 x i32> zeroinitializer, ptr %s, \
         i64 1, i1 FLAG, i32 1, i32 1)",
    ];
    for call in calls {
        let kept = ["false", "true"].map(|flag| {
            let text = format!(
                "@port = external constant i32
                 define void @f() {{
                   call void @touch()
                   ret void
                 }}
                 define void @touch() {{
                   %s = alloca i32
                   call {}
                   ret void
                 }}",
                call.replace("FLAG", flag)
            );
            left(&text, "function(sroa,instcombine,dse,adce),function-attrs,dce", "@touch")
        });
        assert_eq!(kept, [0, 1], "{call}");
    }
}

/// Two equal calls, of which `gvn` may keep one.
fn repeated(name: &str, declared: Option<&str>) -> usize {
    let declaration = declared.map(|list| format!("declare i32 @llvm.{name}(i32) {list}"));
    let text = format!(
        "define i32 @f(i32 %x) {{
           %a = call i32 @llvm.{name}(i32 %x)
           %b = call i32 @llvm.{name}(i32 %x)
           %sum = add i32 %a, %b
           ret i32 %sum
         }}\n{}",
        declaration.unwrap_or_default()
    );
    optimise(&text, "gvn").matches("= call").count()
}

#[test]
fn an_intrinsic_has_its_effects_whatever_its_declaration_says() {
    let pure = Some("nounwind willreturn memory(none)");
    assert_eq!(repeated("amdgcn.readfirstlane.i32", pure), 2);
    assert_eq!(repeated("amdgcn.s.getreg", pure), 2);
    assert_eq!(repeated("x86.rdpkru.of.the.future", pure), 2);
    assert_eq!(repeated("not.known.yet", pure), 2);
    assert_eq!(repeated("amdgcn.sffbh.i32", None), 2);
    assert_eq!(repeated("amdgcn.sffbh.i32", pure), 1);
    assert_eq!(repeated("ctpop.i32", None), 1);

    let lies = "define i32 @f() {
          %s = alloca i32
          store i32 1, ptr %s
          %p = call ptr @llvm.launder.invariant.group.p0(ptr %s)
          store i32 2, ptr %p
          %v = load i32, ptr %s
          ret i32 %v
        }
        declare ptr @llvm.launder.invariant.group.p0(ptr nocapture) noreturn";
    assert_eq!(left(lies, "simplifycfg,gvn", "ret i32 %v"), 1);
}

#[test]
fn intrinsics_have_at_least_the_effects_that_llvm_gives_them() {
    let calls = [
        "float @llvm.exp2.f32(float 1.0)",
        "ptr @llvm.stacksave.p0()",
        "i64 @llvm.readcyclecounter()",
        "i32 @llvm.get.rounding()",
        "void @llvm.sideeffect()",
        "void @llvm.prefetch.p0(ptr null, i32 0, i32 0, i32 1)",
        "i1 @llvm.is.constant.i32(i32 1)",
        "i64 @llvm.vscale.i64()",
        "i64 @llvm.x86.rdtsc()",
        "i32 @llvm.x86.sse42.crc32.32.32(i32 0, i32 0)",
        "i32 @llvm.amdgcn.workitem.id.x()",
        "i64 @llvm.amdgcn.ballot.i64(i1 true)",
        "void @llvm.amdgcn.s.barrier()",
        "i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        "i32 @llvm.nvvm.read.ptx.sreg.clock()",
        "i32 @llvm.nvvm.activemask()",
    ];
    let body: String = calls.iter().map(|call| format!("call {call}\n")).collect();
    let completed = oracle::canonical(&format!("define void @f() {{\n{body}ret void\n}}"), 22);
    let module = passlens_tests::module(&completed);
    // Under another name, the attributes that LLVM wrote are all that there is to go by.
    let renamed = passlens_tests::module(&completed.replace("@llvm.", "@plain."));
    let [ours, theirs] = [&module, &renamed].map(|module| {
        let function = module.function(module.find("f").unwrap()).unwrap();
        function.instructions().map(|id| module.effects(&function[id])).collect::<Vec<_>>()
    });
    for ((call, ours), theirs) in calls.iter().zip(ours).zip(theirs) {
        assert!(ours.contains(theirs), "{call}: {ours:?} lacks some of {theirs:?}");
        assert!(!theirs.is_empty() || ours.is_empty(), "{call} is pure, not {ours:?}");
    }
}

#[test]
fn threads_that_leave_a_loop_at_once_still_vote() {
    let text = "define void @f(i1 %leaves, ptr %out) convergent {
        entry:
          br label %loop
        loop:
          %votes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
          br i1 %leaves, label %exit, label %body
        body:
          store volatile i64 %votes, ptr %out
          br label %loop
        exit:
          ret void
        }";
    assert_eq!(left(text, "simple-loop-unswitch", "br i1 %leaves, label %exit, label %body"), 1);
}

#[test]
fn nothing_is_added_to_the_suspend_path_of_a_coroutine() {
    for attribute in ["presplitcoroutine", ""] {
        let text = format!(
            "define void @f() {attribute} {{
             entry:
               %total = alloca i64
               store i64 1, ptr %total
               br label %again
             again:
               %old = load i64, ptr %total
               %new = shl i64 %old, 1
               store i64 %new, ptr %total
               %state = call i8 @llvm.coro.suspend(token none, i1 false)
               %resumed = icmp eq i8 %state, 0
               br i1 %resumed, label %again, label %away
             away:
               ret void
             }}"
        );
        let output = after(&text, "licm,reg2mem");
        let (_, suspended) = output.split_once("away:").expect("the exit stays");
        assert!(!suspended.contains("store"), "{output}");
        assert_eq!(output.matches("alloca").count(), 1, "{output}");
    }
}

#[test]
fn an_interposable_definition_is_not_relied_on() {
    let relies = |qualifier: &str, flag: u8, pipeline: &str, part: &str| {
        let text = format!(
            "@limit = {qualifier} constant i32 3
             define i32 @f() {{
               %unused = call i32 @answer()
               %a = call i32 @answer()
               %b = load i32, ptr @limit
               %sum = add i32 %a, %b
               ret i32 %sum
             }}
             define {qualifier} i32 @answer() {{
               ret i32 6
             }}
             !llvm.module.flags = !{{!0}}
             !0 = !{{i32 1, !\"SemanticInterposition\", i32 {flag}}}"
        );
        left(&text, pipeline, part) == 0
    };
    let uses = [
        ("inline", "call"),
        ("ipsccp", "add i32 %a"),
        ("function-attrs,dce", "%unused"),
        ("sccp", "load"),
    ];
    for (pipeline, part) in uses {
        assert!(!relies("", 1, pipeline, part), "{pipeline}");
        for (qualifier, flag) in [("", 0), ("dso_local", 1), ("hidden", 1), ("internal", 1)] {
            assert!(relies(qualifier, flag, pipeline, part), "{pipeline}: {qualifier} {flag}");
        }
    }
}

fn pair(caller: &str, callee: &str) -> String {
    format!(
        "define i32 @f() {caller} {{
           %r = call i32 @small()
           ret i32 %r
         }}
         define i32 @small() {callee} {{
           ret i32 1
         }}"
    )
}

#[test]
fn attributes_that_differ_or_are_unknown_bar_inlining() {
    let bars = [
        ("", "\"aarch64_pstate_sm_enabled\"", "which we do not know"),
        ("\"aarch64_pstate_sm_enabled\"", "alwaysinline", "which we do not know"),
        ("\"next-year\"", "\"next-year\"", "which we do not know"),
        ("", "safestack", "differ in safestack"),
        ("sanitize_memtag", "", "differ in sanitize_memtag"),
        ("vscale_range(1,16)", "vscale_range(2,2)", "differ in vscale_range"),
        ("", "\"sign-return-address\"=\"all\"", "differ in"),
        ("", "sspreq", "stack protector"),
    ];
    for (caller, callee, reason) in bars {
        let text = pair(caller, callee);
        assert_eq!(left(&text, "inline", "call"), 1, "{text}");
        let said = remarks(&record(&text, "inline")).join("\n");
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn inlining_merges_attributes_as_llvm_does() {
    let pairs = [
        ("ssp", "sspstrong"),
        ("sspreq", "ssp"),
        ("", "noimplicitfloat speculative_load_hardening \"no-jump-tables\"=\"true\""),
        ("", "\"probe-stack\"=\"inline-asm\" \"stack-probe-size\"=\"512\""),
        ("\"stack-probe-size\"=\"256\"", "\"stack-probe-size\"=\"512\""),
        ("\"min-legal-vector-width\"=\"0\"", "\"min-legal-vector-width\"=\"256\""),
        ("\"min-legal-vector-width\"=\"0\"", ""),
        ("\"no-nans-fp-math\"=\"true\" mustprogress uwtable", "nounwind inlinehint"),
    ];
    let attributes = |text: &str| {
        let printed = oracle::canonical(text, 22);
        let grouped = printed.lines().any(|line| line.contains("@f() #0"));
        let group = printed.lines().find(|line| grouped && line.starts_with("attributes #0"));
        let words = group.unwrap_or_default().split(' ').filter(|word| word.len() > 2);
        words.filter(|word| !word.ends_with("\"false\"")).skip(1).collect::<Vec<_>>().join(" ")
    };
    for (caller, callee) in pairs {
        let text = pair(caller, callee);
        assert_eq!(left(&text, "inline", "call"), 0, "{text}");
        let theirs = oracle::run("opt-22", &["-S", "-passes=inline"], text.as_bytes());
        let theirs = attributes(&String::from_utf8_lossy(&theirs));
        assert_eq!(attributes(&after(&text, "inline")), theirs, "{text}");
    }
}
