; %mode is 1 unless %switch runs, and %switch
; runs only if %mode is not 1. Assuming the
; best breaks the circle.

define i32 @scale(i32 %x, i32 %rounds) {
entry:
  br label %loop

loop:
  %mode = phi i32 [ 1, %entry ], [ %kept, %latch ]
  %left = phi i32 [ %rounds, %entry ], [ %fewer, %latch ]
  %usual = icmp eq i32 %mode, 1
  br i1 %usual, label %latch, label %switch

switch:
  %other = add i32 %mode, %x
  br label %latch

latch:
  %kept = phi i32 [ %mode, %loop ], [ %other, %switch ]
  %fewer = sub i32 %left, 1
  %more = icmp sgt i32 %fewer, 0
  br i1 %more, label %loop, label %done

done:
  %factor = shl i32 %kept, 3
  %scaled = mul i32 %x, %factor
  ret i32 %scaled
}
