; instnamer: applied: named @global0
; instnamer: applied: 6 arguments, blocks and values had only a number

@global0 = private constant i32 10

define i32 @at_least_ten(i32 %arg0) {
bb0:
  %v0 = load i32, ptr @global0
  %v1 = icmp slt i32 %arg0, %v0
  br i1 %v1, label %bb1, label %bb2

bb1:
  ret i32 %v0

bb2:
  ret i32 %arg0
}
