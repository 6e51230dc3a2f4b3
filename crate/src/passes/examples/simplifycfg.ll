; A branch on a constant, a block that only jumps, and a diamond that is a select.
declare void @trace(i32)

define i32 @magnitude(i32 %x) {
entry:
  br i1 false, label %debug, label %hop

debug:
  call void @trace(i32 %x)
  br label %test

hop:
  br label %test

test:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %negate, label %done

negate:
  %minus = sub i32 0, %x
  br label %done

done:
  %result = phi i32 [ %minus, %negate ], [ %x, %test ]
  ret i32 %result
}
