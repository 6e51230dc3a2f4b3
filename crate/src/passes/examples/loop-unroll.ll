define i32 @sum3(ptr %values) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %address = getelementptr i32, ptr %values, i64 %i
  %value = load i32, ptr %address
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %loop, label %done

done:
  ret i32 %more
}
