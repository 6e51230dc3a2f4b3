define void @status(ptr %out, i1 %failed) {
entry:
  %scratch = alloca i32
  store i32 -1, ptr %out
  br i1 %failed, label %failure, label %success

failure:
  store i32 1, ptr %out
  ret void

success:
  store i32 0, ptr %out
  store i32 42, ptr %scratch
  ret void
}
