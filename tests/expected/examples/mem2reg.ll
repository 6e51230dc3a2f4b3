; mem2reg: applied: %i is only loaded and stored, so it needs no memory
; mem2reg: applied: %total is only loaded and stored, so it needs no memory

define i32 @sum_below(i32 %n) {
entry:
  br label %test

test:
  %i.0 = phi i32 [ 0, %entry ], [ %next, %body ]
  %total.0 = phi i32 [ 0, %entry ], [ %new, %body ]
  %more = icmp slt i32 %i.0, %n
  br i1 %more, label %body, label %done

body:
  %new = add i32 %total.0, %i.0
  %next = add i32 %i.0, 1
  br label %test

done:
  ret i32 %total.0
}
