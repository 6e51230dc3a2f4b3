; dce: applied: %is_large is never used and has no effect
; dce: declined: %status is never used, but may have an effect

declare i32 @report(i32)

define i32 @perimeter(i32 %width, i32 %height) {
entry:
  %half = add i32 %width, %height
  %status = call i32 @report(i32 %half)
  %whole = shl i32 %half, 1
  ret i32 %whole
}
