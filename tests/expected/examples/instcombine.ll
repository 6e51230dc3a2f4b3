; instcombine: applied: %from: this is the canonical way to test that range
; instcombine: applied: %from: extending both sides does not change their order
; instcombine: applied: %to: this is the canonical way to test that range
; instcombine: applied: %to: extending both sides does not change their order
; instcombine: applied: %digit: both sides test one range of a value
; instcombine: applied: %other: the negation of a comparison is the opposite comparison
; instcombine: applied: %other: this is the canonical way to test that range
; instcombine: applied: %minus: subtracting a constant is adding its negative
; instcombine: applied: %minus: two constants in a row combine
; instcombine: applied: %scaled: a constant goes on the right
; instcombine: applied: %scaled: multiplying by a power of two is a shift
; instcombine: applied: %rest: the remainder by a power of two is a mask

define i32 @classify(i8 %c, i32 %n) {
entry:
  %digit.add = add i8 %c, -58
  %other = icmp ult i8 %digit.add, -10
  br i1 %other, label %skip, label %count

count:
  %minus = add i32 %n, 2
  %scaled = shl i32 %minus, 3
  ret i32 %scaled

skip:
  %rest = and i32 %n, 15
  ret i32 %rest
}
