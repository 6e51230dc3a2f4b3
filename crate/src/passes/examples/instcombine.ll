define i32 @classify(i8 %c, i32 %n) {
entry:
  %wide = zext i8 %c to i32
  %from = icmp sge i32 %wide, 48
  %to = icmp sle i32 %wide, 57
  %digit = and i1 %from, %to
  %other = xor i1 %digit, true
  br i1 %other, label %skip, label %count

count:
  %plus = add i32 %n, 3
  %minus = sub i32 %plus, 1
  %scaled = mul i32 8, %minus
  ret i32 %scaled

skip:
  %rest = urem i32 %n, 16
  ret i32 %rest
}
