; loop-deletion: applied: the loop at %loop ends, has no effect and leaves no result

define i32 @busy(i32 %n) {
entry:
  br label %done

done:
  ret i32 %n
}
