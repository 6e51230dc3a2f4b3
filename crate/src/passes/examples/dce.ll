; The area is worked out and never used. The call stays, since it may print.
declare i32 @report(i32)

define i32 @perimeter(i32 %width, i32 %height) {
entry:
  %area = mul i32 %width, %height
  %is_large = icmp sgt i32 %area, 100
  %half = add i32 %width, %height
  %status = call i32 @report(i32 %half)
  %whole = shl i32 %half, 1
  ret i32 %whole
}
