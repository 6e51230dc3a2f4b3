; Rounds up to a multiple of 8, and @tgt needs
; no branch. Try another constant in it.

define i32 @src(i32 noundef %n) {
entry:
  %rest = urem i32 %n, 8
  %exact = icmp eq i32 %rest, 0
  br i1 %exact, label %done, label %pad

pad:
  %missing = sub i32 8, %rest
  %padded = add i32 %n, %missing
  br label %done

done:
  %size = phi i32 [ %n, %entry ], [ %padded, %pad ]
  ret i32 %size
}

define i32 @tgt(i32 noundef %n) {
entry:
  %padded = add i32 %n, 7
  %size = and i32 %padded, -8
  ret i32 %size
}
