; inline: declined: @walk is not inlined: it is in the same SCC as its caller, so inlining would never end
; inline: applied: @clamp is inlined: its cost of 0 (size 2, less 5 saved at this call) is within the threshold of 2250 for the only call of a local function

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
  %over.i = icmp sgt i32 %n, 255
  br i1 %over.i, label %high.i, label %low.i

high.i:
  br label %clamp.exit

low.i:
  br label %clamp.exit

clamp.exit:
  %small.0 = phi i32 [ 255, %high.i ], [ %n, %low.i ]
  %done = icmp eq i32 %small.0, 0
  br i1 %done, label %stop, label %again

again:
  %half = lshr i32 %small.0, 1
  %rest = call i32 @walk(i32 %half)
  %sum = add i32 %rest, %small.0
  ret i32 %sum

stop:
  ret i32 0
}
