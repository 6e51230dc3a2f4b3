; sccp: applied: branch folded: %odd is always false
; sccp: applied: %scale is always 1
; sccp: applied: %kept is always 1
; sccp: applied: no path from the entry leads to %grow

define i32 @scaled(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 1
}
