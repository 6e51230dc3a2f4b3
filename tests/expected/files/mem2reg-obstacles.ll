; mem2reg: declined: %escapes stays in memory: its address is passed to a call
; mem2reg: declined: %volatile stays in memory: an access to it is volatile
; mem2reg: declined: %punned stays in memory: it is accessed as another type
; mem2reg: declined: %many stays in memory: it holds several elements
; mem2reg: applied: %outer is only loaded and stored, so it needs no memory
; mem2reg: applied: %inner is only loaded and stored, so it needs no memory

declare void @keep(ptr)

declare void @llvm.lifetime.start.p0(ptr)

define i32 @stays(i32 %n) {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %many = alloca i32, i32 %n
  call void @keep(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store float 1.000000e+00, ptr %punned
  store i32 1, ptr %many
  %bits = load i32, ptr %punned
  ret i32 %bits
}

define i32 @indirect(i1 %c) {
entry:
  switch i1 %c, label %join [
    i1 true, label %set
    i1 false, label %join
  ]

set:
  br label %join

never:
  br label %join

join:
  ret i32 7
}
