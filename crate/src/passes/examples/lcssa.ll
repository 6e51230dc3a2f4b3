; %power is made in the loop and used after it.
define i32 @power_above(i32 %limit) {
entry:
  br label %loop

loop:
  %previous = phi i32 [ 1, %entry ], [ %power, %loop ]
  %power = shl i32 %previous, 1
  %small = icmp ule i32 %power, %limit
  br i1 %small, label %loop, label %done

done:
  %mask = sub i32 %power, 1
  ret i32 %mask
}
