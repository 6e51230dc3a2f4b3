define i32 @count(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odds = phi i32 [ 0, %entry ], [ %odds.next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %tally, label %latch

tally:
  %more = add i32 %odds, 1
  br label %latch

latch:
  %odds.next = phi i32 [ %more, %tally ], [ %odds, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret i32 %next
}
