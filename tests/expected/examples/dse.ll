; dse: applied: the memory at %scratch is never read again
; dse: applied: the memory at %out is overwritten before anything can read it

define void @status(ptr %out, i1 %failed) {
entry:
  br i1 %failed, label %failure, label %success

failure:
  store i32 1, ptr %out
  ret void

success:
  store i32 0, ptr %out
  ret void
}
