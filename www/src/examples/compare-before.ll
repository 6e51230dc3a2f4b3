define i32 @scaled_sum(i32 %count, i32 %total, i32 %parts) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, %count
  br i1 %again, label %body, label %done
body:
  %share = udiv i32 %total, %parts
  %more = add i32 %sum, %share
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}

define i32 @double(i32 %x) {
  %twice = mul i32 %x, 2
  ret i32 %twice
}
