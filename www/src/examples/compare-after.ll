; The division now runs even if the loop does not.
define i32 @scaled_sum(i32 %0, i32 %1, i32 %2) {
  %4 = udiv i32 %1, %2
  br label %5
5:
  %6 = phi i32 [ 0, %3 ], [ %11, %9 ]
  %7 = phi i32 [ 0, %3 ], [ %10, %9 ]
  %8 = icmp slt i32 %6, %0
  br i1 %8, label %9, label %12
9:
  %10 = add i32 %7, %4
  %11 = add nsw i32 %6, 1
  br label %5
12:
  ret i32 %7
}

define i32 @double(i32 %0) {
  %2 = shl i32 %0, 1
  ret i32 %2
}
