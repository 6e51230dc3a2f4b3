; %scale would change only if it were not 1, which it always is. Seeing that takes optimism.
define i32 @scaled(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %scale = phi i32 [ 1, %entry ], [ %kept, %latch ]
  %odd = icmp ne i32 %scale, 1
  br i1 %odd, label %grow, label %latch

grow:
  %doubled = mul i32 %scale, 2
  br label %latch

latch:
  %kept = phi i32 [ %scale, %loop ], [ %doubled, %grow ]
  %next = add i32 %i, %kept
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %kept
}
