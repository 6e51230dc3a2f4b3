; Three ways out, one of them from inside a loop.
define i32 @find(ptr %items, i32 %count, i32 %wanted) {
entry:
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %none, label %loop

none:
  ret i32 -2

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %place = getelementptr i32, ptr %items, i32 %i
  %item = load i32, ptr %place
  %hit = icmp eq i32 %item, %wanted
  br i1 %hit, label %found, label %latch

found:
  ret i32 %i

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %missing

missing:
  ret i32 -1
}
