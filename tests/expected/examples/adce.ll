; adce: applied: no effect depends on %odds.next
; adce: applied: no effect depends on %more
; adce: applied: no effect depends on %odd
; adce: applied: no effect depends on %odds
; adce: applied: no effect depends on which way %loop goes
; adce: applied: no path from the entry leads to %tally

define i32 @count(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch

latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}
