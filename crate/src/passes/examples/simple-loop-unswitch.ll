define i32 @walk(i32 %n, i1 %up) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = phi i32 [ 0, %entry ], [ %moved, %latch ]
  br i1 %up, label %rise, label %fall

rise:
  %higher = add i32 %at, %i
  br label %latch

fall:
  %lower = sub i32 %at, %i
  br label %latch

latch:
  %moved = phi i32 [ %higher, %rise ], [ %lower, %fall ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret i32 %moved
}
