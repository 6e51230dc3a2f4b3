; The inliner visits callees before callers.
; @even and @odd call each other: one SCC.

define i32 @score(i32 %n) {
entry:
  %size = call i32 @clamp(i32 %n, i32 100)
  %is.even = call i1 @even(i32 %size)
  %bonus = select i1 %is.even, i32 10, i32 0
  %score = add i32 %size, %bonus
  call void @report(i32 %score)
  ret i32 %score
}

define internal i32 @clamp(i32 %value, i32 %limit) {
entry:
  %positive = call i32 @abs(i32 %value)
  %over = icmp sgt i32 %positive, %limit
  br i1 %over, label %cap, label %keep

cap:
  ret i32 %limit

keep:
  ret i32 %positive
}

define internal i32 @abs(i32 %value) {
entry:
  %negative = icmp slt i32 %value, 0
  %negated = sub i32 0, %value
  %result = select i1 %negative, i32 %negated, i32 %value
  ret i32 %result
}

define internal i1 @even(i32 %n) noinline {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %yes, label %ask

yes:
  ret i1 true

ask:
  %less = sub i32 %n, 1
  %answer = call i1 @odd(i32 %less)
  ret i1 %answer
}

define internal i1 @odd(i32 %n) noinline {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %no, label %ask

no:
  ret i1 false

ask:
  %less = sub i32 %n, 1
  %answer = call i1 @even(i32 %less)
  ret i1 %answer
}

declare void @report(i32)
