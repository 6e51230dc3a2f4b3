; @ping and @pong call each other, but nothing outside leads to either, or to their counter.
@rounds = internal global i32 0

define internal void @ping() {
entry:
  store i32 1, ptr @rounds
  call void @pong()
  ret void
}

define internal void @pong() {
entry:
  call void @ping()
  ret void
}

define internal i32 @answer() {
entry:
  ret i32 42
}

define i32 @ask() {
entry:
  %reply = call i32 @answer()
  ret i32 %reply
}
