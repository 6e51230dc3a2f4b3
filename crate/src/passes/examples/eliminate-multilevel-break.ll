; Finding the factors jumps out of both loops at once.
define i32 @factor(i32 %product) {
entry:
  br label %rows

rows:
  %a = phi i32 [ 2, %entry ], [ %next_a, %next_row ]
  br label %columns

columns:
  %b = phi i32 [ 2, %rows ], [ %next_b, %next_column ]
  %guess = mul i32 %a, %b
  %hit = icmp eq i32 %guess, %product
  br i1 %hit, label %done, label %next_column

next_column:
  %next_b = add i32 %b, 1
  %more_b = icmp ult i32 %next_b, 10
  br i1 %more_b, label %columns, label %next_row

next_row:
  %next_a = add i32 %a, 1
  %more_a = icmp ult i32 %next_a, 10
  br i1 %more_a, label %rows, label %done

done:
  %result = phi i32 [ %b, %columns ], [ 0, %next_row ]
  ret i32 %result
}
