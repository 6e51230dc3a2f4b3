; Tests a bit, and @tgt needs no branch. But a
; shift by 32 or more is poison, which `and`
; passes on. A `select` would not.

define i1 @src(i32 noundef %mask, i32 noundef %i) {
entry:
  %fits = icmp ult i32 %i, 32
  br i1 %fits, label %test, label %done

test:
  %bits = lshr i32 %mask, %i
  %set = trunc i32 %bits to i1
  br label %done

done:
  %result = phi i1 [ false, %entry ], [ %set, %test ]
  ret i1 %result
}

define i1 @tgt(i32 noundef %mask, i32 noundef %i) {
entry:
  %fits = icmp ult i32 %i, 32
  %bits = lshr i32 %mask, %i
  %set = trunc i32 %bits to i1
  %result = and i1 %fits, %set
  ret i1 %result
}
