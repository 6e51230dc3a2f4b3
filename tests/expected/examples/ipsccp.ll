; ipsccp: applied: every call passes false as %verbose
; ipsccp: applied: branch folded: its condition is false
; ipsccp: applied: %lines is always 0
; ipsccp: applied: no path from the entry leads to %report
; ipsccp: applied: %first is always 0
; ipsccp: applied: %second is always 0
; ipsccp: applied: %lines is always 0

declare void @log(i32)

define internal i32 @put(ptr %place, i32 %value, i1 %verbose) {
entry:
  store i32 %value, ptr %place
  br label %done

done:
  ret i32 0
}

define i32 @put_both(ptr %a, ptr %b) {
entry:
  %first = call i32 @put(ptr %a, i32 1, i1 false)
  %second = call i32 @put(ptr %b, i32 2, i1 false)
  ret i32 0
}
