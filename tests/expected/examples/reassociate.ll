; reassociate: applied: 3 of the terms of %result fold or cancel

define i32 @terms(i32 %a, i32 %b, i32 %c) {
entry:
  %third = add i32 %a, %c
  %result = add i32 %third, 12
  ret i32 %result
}
