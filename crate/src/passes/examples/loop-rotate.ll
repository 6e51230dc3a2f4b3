define i32 @triangle(i32 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %done

body:
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  br label %test

done:
  ret i32 %sum
}
