define i32 @twice(ptr %p, i32 %a, i32 %b) {
entry:
  %sum = add nsw i32 %a, %b
  store i32 %sum, ptr %p
  %positive = icmp sgt i32 %sum, 0
  br i1 %positive, label %again, label %done

again:
  %same = add i32 %b, %a
  %loaded = load i32, ptr %p
  %product = mul i32 %same, %loaded
  ret i32 %product

done:
  ret i32 0
}
