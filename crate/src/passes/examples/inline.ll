; @clamp is small, so it is copied in. @walk calls itself, so it is not.
define internal i32 @clamp(i32 %x, i32 %limit) {
entry:
  %over = icmp sgt i32 %x, %limit
  br i1 %over, label %high, label %low

high:
  ret i32 %limit

low:
  ret i32 %x
}

define i32 @walk(i32 %n) {
entry:
  %small = call i32 @clamp(i32 %n, i32 255)
  %done = icmp eq i32 %small, 0
  br i1 %done, label %stop, label %again

again:
  %half = lshr i32 %small, 1
  %rest = call i32 @walk(i32 %half)
  %sum = add i32 %rest, %small
  ret i32 %sum

stop:
  ret i32 0
}
