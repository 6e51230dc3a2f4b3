; lcssa: applied: %power is used outside the loop at %loop

define i32 @power_above(i32 %limit) {
entry:
  br label %loop

loop:
  %previous = phi i32 [ 1, %entry ], [ %power, %loop ]
  %power = shl i32 %previous, 1
  %small = icmp ule i32 %power, %limit
  br i1 %small, label %loop, label %done

done:
  %power.lcssa = phi i32 [ %power, %loop ]
  %mask = sub i32 %power.lcssa, 1
  ret i32 %mask
}
