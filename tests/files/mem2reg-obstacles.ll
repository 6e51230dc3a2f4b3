; passes: mem2reg
declare void @keep(ptr)
declare void @llvm.lifetime.start.p0(ptr)

define i32 @stays(i32 %n) {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %many = alloca i32, i32 %n
  call void @keep(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store float 1.0, ptr %punned
  store i32 1, ptr %many
  %bits = load i32, ptr %punned
  ret i32 %bits
}

; %inner is freed once %outer, which holds its address, is gone.
define i32 @indirect(i1 %c) {
entry:
  %inner = alloca i32
  %outer = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %inner)
  store ptr %inner, ptr %outer
  %p = load ptr, ptr %outer
  switch i1 %c, label %join [ i1 true, label %set  i1 false, label %join ]
set:
  store i32 7, ptr %p
  br label %join
never:
  %lost = load i32, ptr %inner
  br label %join
join:
  %v = load i32, ptr %inner
  ret i32 %v
}
