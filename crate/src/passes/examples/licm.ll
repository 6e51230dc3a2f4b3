define void @accumulate(ptr noalias %total, ptr noalias %step, i32 %scale, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %amount = load i32, ptr %step
  %scaled = mul i32 %amount, %scale
  %old = load i32, ptr %total
  %new = add i32 %old, %scaled
  store i32 %new, ptr %total
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
