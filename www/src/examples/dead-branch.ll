; The flag is never set, so @print never runs.
; Untick a pass to see what it contributes.

define i32 @sum(i32 %n) {
entry:
  %verbose = alloca i1
  store i1 false, ptr %verbose
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %add ]
  %total = phi i32 [ 0, %entry ], [ %sum, %add ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %square = mul i32 %i, %i
  %on = load i1, ptr %verbose
  br i1 %on, label %log, label %add

log:
  call void @print(i32 %square)
  br label %add

add:
  %sum = add i32 %total, %i
  %next = add i32 %i, 1
  br label %loop

done:
  ret i32 %total
}

declare void @print(i32)
