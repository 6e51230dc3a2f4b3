; passes: early-cse,instcombine,gvn,dse
; Every load and store here must stay.

declare void @unknown()
declare void @may_unwind() memory(none)

define i32 @may_alias(ptr %p, ptr %q) {
  %first = load i32, ptr %p
  store i32 1, ptr %q
  %second = load i32, ptr %p
  %sum = add i32 %first, %second
  ret i32 %sum
}

define i32 @overlaps_in_part(ptr %p) {
  store i32 -1, ptr %p
  %byte = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %byte
  %whole = load i32, ptr %p
  ret i32 %whole
}

define i32 @is_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  %first = load volatile i32, ptr %p
  %second = load volatile i32, ptr %p
  ret i32 %first
}

define i32 @is_published(ptr noalias %data, ptr %flag) {
  store i32 1, ptr %data
  store atomic i32 1, ptr %flag release, align 4
  %seen = load atomic i32, ptr %flag acquire, align 4
  %later = load i32, ptr %data
  store i32 2, ptr %data
  ret i32 %later
}

define void @is_seen_on_unwinding(ptr %p) {
  store i32 1, ptr %p
  call void @may_unwind()
  store i32 2, ptr %p
  ret void
}

define i32 @escapes(ptr %out) {
  %slot = alloca i32
  store ptr %slot, ptr %out
  store i32 1, ptr %slot
  call void @unknown()
  %value = load i32, ptr %slot
  ret i32 %value
}

define void @another_element_each_trip(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %element = getelementptr i32, ptr %p, i64 %i
  %old = load i32, ptr %element
  %done = icmp eq i32 %old, 0
  br i1 %done, label %exit, label %body

body:
  store i32 7, ptr %element
  %next = add i64 %i, 1
  br label %loop

exit:
  store i32 9, ptr %element
  ret void
}
