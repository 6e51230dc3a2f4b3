; lcssa: applied: %moved is used outside the loop at %loop
; simple-loop-unswitch: applied: %up never changes in the loop at %loop, so each of its values gets a loop
; simple-loop-unswitch: applied: no path from the entry leads to %fall and 1 more

define i32 @walk(i32 %n, i1 %up) {
entry:
  %frozen = freeze i1 %up
  br i1 %frozen, label %loop, label %loop.false

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = phi i32 [ 0, %entry ], [ %moved, %latch ]
  br label %rise

rise:
  %higher = add i32 %at, %i
  br label %latch

latch:
  %moved = phi i32 [ %higher, %rise ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

loop.false:
  %i.false = phi i32 [ 0, %entry ], [ %next.false, %latch.false ]
  %at.false = phi i32 [ 0, %entry ], [ %moved.false, %latch.false ]
  br label %fall.false

fall.false:
  %lower.false = sub i32 %at.false, %i.false
  br label %latch.false

latch.false:
  %moved.false = phi i32 [ %lower.false, %fall.false ]
  %next.false = add i32 %i.false, 1
  %again.false = icmp slt i32 %next.false, %n
  br i1 %again.false, label %loop.false, label %done

done:
  %moved.lcssa = phi i32 [ %moved, %latch ], [ %moved.false, %latch.false ]
  ret i32 %moved.lcssa
}
