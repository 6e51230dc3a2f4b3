; single-return: applied: 3 returns now share one block

define i32 @find(ptr %items, i32 %count, i32 %wanted) {
entry:
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %none, label %loop

none:
  br label %return

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %place = getelementptr i32, ptr %items, i32 %i
  %item = load i32, ptr %place
  %hit = icmp eq i32 %item, %wanted
  br i1 %hit, label %found, label %latch

found:
  br label %return

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %missing

missing:
  br label %return

return:
  %return.value = phi i32 [ -2, %none ], [ %i, %found ], [ -1, %missing ]
  ret i32 %return.value
}
