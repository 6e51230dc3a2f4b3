define i32 @factorial(i32 %n) {
entry:
  %small = icmp ule i32 %n, 1
  br i1 %small, label %base, label %recurse

base:
  ret i32 1

recurse:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  ret i32 %product
}
