; licm: applied: %amount is invariant in the loop at %loop
; licm: applied: %scaled is invariant in the loop at %loop
; licm: declined: %old stays in the loop: the loop may write what it reads
; licm: applied: only plain accesses touch %total in the loop, so it is kept in a value

define void @accumulate(ptr noalias %total, ptr noalias %step, i32 %scale, i32 %n) {
entry:
  %amount = load i32, ptr %step
  %scaled = mul i32 %amount, %scale
  %promoted = load i32, ptr %total, align 4
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %promoted.0 = phi i32 [ %promoted, %entry ], [ %new, %loop ]
  %new = add i32 %promoted.0, %scaled
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %total, align 4
  ret void
}
