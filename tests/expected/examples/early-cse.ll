; early-cse: applied: %same repeats %sum
; early-cse: applied: %loaded loads %sum, which was just stored

define i32 @twice(ptr %p, i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  store i32 %sum, ptr %p
  %positive = icmp sgt i32 %sum, 0
  br i1 %positive, label %again, label %done

again:
  %product = mul i32 %sum, %sum
  ret i32 %product

done:
  ret i32 0
}
