; lcssa: applied: %more is used outside the loop at %loop
; loop-unroll: applied: the test in %loop runs 3 times, so the loop is fully unrolled
; loop-unroll: applied: each iteration's counters are constants, and fold

define i32 @sum3(ptr %values) {
entry:
  br label %loop

loop:
  %value = load i32, ptr %values
  %address.1 = getelementptr i32, ptr %values, i64 1
  %value.1 = load i32, ptr %address.1
  %more.1 = add i32 %value, %value.1
  %address.2 = getelementptr i32, ptr %values, i64 2
  %value.2 = load i32, ptr %address.2
  %more.2 = add i32 %more.1, %value.2
  ret i32 %more.2
}
