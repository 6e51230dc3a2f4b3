; instcombine: applied: %v: the two shifts rotate one value
; instcombine: applied: %size: it picks the absolute value
; instcombine: applied: %large: this is the canonical way to test that range
; instcombine: applied: %v: it picks the smaller or the larger of two
; instcombine: applied: %v: both sides test one range of a value
; instcombine: applied: %v.icmp: this is the canonical way to test that range
; instcombine: applied: %a: the constant part of the index becomes a separate offset
; instcombine: applied: %byte: the mask clears only bits that are cut off
; gvn: applied: a branch or an access above shows that %p.null is false
; gvn: applied: %v is always %q.null
; simplifycfg: applied: the branch only compares %c with constants
; instcombine: applied: %v: every incoming value is extended from a narrower type
; simplifycfg: applied: cases that only pass the same values on share one block
; simplifycfg: applied: nothing leads to %three any more

define i32 @rotates(i32 %x) {
  %v = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 5)
  ret i32 %v
}

define i32 @clamps_its_magnitude(i32 %x) {
  %size = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %v = call i32 @llvm.smin.i32(i32 100, i32 %size)
  ret i32 %v
}

define i1 @ends_in_a_range(i1 %c, i32 %x) {
  %v.add = add i32 %x, -10
  %v.icmp = icmp ult i32 %v.add, -9
  %v = select i1 %c, i1 true, i1 %v.icmp
  ret i1 %v
}

define void @neighbours(ptr %p, i32 %i, i32 %x) {
  %a.sext = sext i32 %i to i64
  %a.getelementptr = getelementptr i8, ptr %p, i64 %a.sext
  %a = getelementptr i8, ptr %a.getelementptr, i64 1
  %byte = trunc i32 %x to i8
  store i8 %byte, ptr %a
  %wraps = add i32 %i, 2
  %wraps.wide = sext i32 %wraps to i64
  %b = getelementptr inbounds i8, ptr %p, i64 %wraps.wide
  store i8 0, ptr %b
  ret void
}

define i1 @was_read(ptr %p, ptr %q) {
  %inside = getelementptr inbounds i8, ptr %p, i64 8
  store i8 0, ptr %inside
  %anywhere = getelementptr i8, ptr %q, i64 8
  store i8 1, ptr %anywhere
  %q.null = icmp eq ptr %q, null
  ret i1 %q.null
}

define i1 @null_is_memory(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  %v = icmp eq ptr %p, null
  ret i1 %v
}

define void @skips_blanks(i8 %c) {
entry:
  switch i8 %c, label %exit [
    i8 9, label %skip
    i8 32, label %skip
  ]

skip:
  call void @work()
  br label %exit

exit:
  ret void
}

define i32 @shares_cases(i32 %x, i1 %a, i1 %b) {
entry:
  switch i32 %x, label %join [
    i32 1, label %one
    i32 3, label %one
    i32 5, label %five
    i32 7, label %seven
  ]

one:
  br label %join

five:
  br label %join

seven:
  br label %join

join:
  %v.phi = phi i1 [ false, %entry ], [ true, %one ], [ %a, %five ], [ %b, %seven ]
  %v.zext = zext i1 %v.phi to i32
  ret i32 %v.zext
}

declare void @work()

declare i32 @llvm.fshl.i32(i32, i32, i32)

declare i32 @llvm.abs.i32(i32, i1)

declare i32 @llvm.smin.i32(i32, i32)
