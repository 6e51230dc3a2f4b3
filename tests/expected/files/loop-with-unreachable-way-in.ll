; lcssa: applied: %next is used outside the loop at %loop
; loop-unroll: declined: the loop at %loop is not unrolled: it has no constant trip count that is small enough

define i32 @main() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch

never:
  br label %latch

latch:
  %step = phi i32 [ 1, %loop ], [ 5, %never ]
  %next = add i32 %i, %step
  %again = icmp slt i32 %i, 2
  br i1 %again, label %loop, label %done

done:
  %next.lcssa = phi i32 [ %next, %latch ]
  ret i32 %next.lcssa
}
