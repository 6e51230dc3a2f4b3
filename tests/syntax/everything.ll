; Each kind of global, type, constant and instruction, as LLVM 22 writes it.
source_filename = "every\22thing.c"
target datalayout = "e-m:e-p1:32:32-i64:64-n8:16:32:64"
module asm "nop"

%Node = type { i32, ptr }
%"packed name" = type <{ i8, [2 x <2 x i16>] }>
%Hidden = type opaque

$group = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\0A\FF\00", align 1
@node = internal global %Node { i32 -1, ptr @node }, section ".data.x", comdat($group), !note !0
@"with space" = weak hidden thread_local(initialexec) addrspace(1) global %"packed name" zeroinitializer
@outside = external global %Hidden
@floats = global { half, bfloat, float, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x7FF8000000000000, double -1.5e-3, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000 }
@wide = global i200 -123456789012345678901234567890123456789012345
@gap = global i32 trunc (i64 sub (i64 ptrtoint (ptr @node to i64), i64 ptrtoint (ptr @wide to i64)) to i32)
@inner = global ptr getelementptr inbounds inrange(0, 8) (%Node, ptr @node, i64 0, i32 1)
@place = global ptr blockaddress(@flow, %indirect)
@another = alias %Node, ptr @node
@chosen = ifunc void (), ptr @choose

declare void @variadic(i32, ...)
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare target("spirv.Image", float, 1) @image(<vscale x 2 x i64>)

define internal ptr @choose() {
  ret ptr null
}

define fastcc noundef range(i32 0, 9) i32 @arithmetic(i32 signext %a, float %x, <2 x i32> %v) #0 {
  %1 = add nuw nsw i32 %a, 1
  %2 = udiv exact i32 %1, 3
  %3 = or disjoint i32 %2, 8
  %4 = trunc nuw i32 %3 to i8
  %5 = zext nneg i8 %4 to i32
  %6 = icmp samesign ult i32 %5, %a
  %7 = fneg nnan float %x
  %8 = frem fast float %7, 2.0
  %9 = fcmp ninf uno float %8, 0.0
  %10 = select nsz i1 %9, float %8, float undef
  %11 = fptoui float %10 to i32
  %12 = freeze i32 %11
  %13 = insertelement <2 x i32> splat (i32 7), i32 %12, i64 1
  %14 = shufflevector <2 x i32> %13, <2 x i32> %v, <3 x i32> <i32 3, i32 poison, i32 0>
  %15 = extractelement <3 x i32> %14, i32 %a
  %16 = insertvalue { i1, [2 x i32] } poison, i32 %15, 1, 0
  %17 = extractvalue { i1, [2 x i32] } %16, 1, 0
  ret i32 %17
}

define void @memory(ptr byval(%Node) align 8 %node, ptr captures(none) %list, i32 %n) {
  %many = alloca i64, i32 %n, align 16
  %field = getelementptr inbounds nuw %Node, ptr %node, i64 0, i32 1
  %far = addrspacecast ptr %field to ptr addrspace(1)
  %seen = load atomic volatile i32, ptr addrspace(1) %far syncscope("agent") acquire, align 4
  store i32 %seen, ptr %many, align 4, !nontemporal !1
  fence seq_cst
  %pair = cmpxchg weak ptr %node, i32 0, i32 %seen acq_rel monotonic, align 4
  %old = atomicrmw volatile umax ptr %node, i32 1 release, align 4
  %next = va_arg ptr %list, double
  tail call void (i32, ...) @variadic(i32 noundef %old, double %next) #1 [ "deopt"(i32 %n) ]
  %out = call i32 asm sideeffect inteldialect "mov $0, $1", "=r,r"(i32 %n)
  ret void
}

define i32 @flow(i32 %x, ptr %to) personality ptr @__gxx_personality_v0 {
entry:
  switch i32 %x, label %"2" [
    i32 0, label %join
    i32 -7, label %join
  ], !prof !2

"2":
  indirectbr ptr %to, [label %indirect, label %join]

indirect:
  callbr void asm "", "!i"() to label %calls [label %join]

calls:
  invoke void (i32, ...) @variadic(i32 0) to label %join unwind label %pad

pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @outside filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught

join:
  %result = phi i32 [ 1, %entry ], [ 2, %"2" ], [ 1, %entry ], [ 3, %indirect ], [ 4, %calls ]
  ret i32 %result
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void (i32, ...) @variadic(i32 0) to label %done unwind label %dispatch

dispatch:
  %choice = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %catch = catchpad within %choice [ptr null, i32 64, ptr null]
  call void (i32, ...) @variadic(i32 1) [ "funclet"(token %catch) ]
  catchret from %catch to label %done

cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller

done:
  unreachable
}

attributes #0 = { nounwind memory(read, argmem: none) alignstack=8 "key"="val\22ue" }
attributes #1 = { cold }

!named = !{!0, !3}
!0 = distinct !{!0, null, !"text", ptr @node}
!1 = !{i32 1}
!2 = !{!"branch_weights", i32 1, i32 2, i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
