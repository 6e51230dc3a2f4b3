; loop-rotate: applied: the test in %test moves to the end of its loop, and a copy guards the entry

define i32 @triangle(i32 %n) {
entry:
  %again.first = icmp slt i32 0, %n
  br i1 %again.first, label %body, label %done

body:
  %i.0 = phi i32 [ %next, %body ], [ 0, %entry ]
  %sum.0 = phi i32 [ %more, %body ], [ 0, %entry ]
  %more = add i32 %sum.0, %i.0
  %next = add i32 %i.0, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %body, label %done

done:
  %sum.1 = phi i32 [ %more, %body ], [ 0, %entry ]
  ret i32 %sum.1
}
