; globaldce: applied: nothing that is visible outside the module leads to @rounds
; globaldce: applied: nothing that is visible outside the module leads to @ping
; globaldce: applied: nothing that is visible outside the module leads to @pong

define internal i32 @answer() {
entry:
  ret i32 42
}

define i32 @ask() {
entry:
  %reply = call i32 @answer()
  ret i32 %reply
}
