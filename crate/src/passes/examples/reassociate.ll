define i32 @terms(i32 %a, i32 %b, i32 %c) {
entry:
  %first = add i32 %c, 5
  %second = add i32 %first, %b
  %third = add i32 %a, 7
  %fourth = add i32 %second, %third
  %result = sub i32 %fourth, %b
  ret i32 %result
}
