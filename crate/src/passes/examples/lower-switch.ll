define i32 @days(i32 %month) {
entry:
  switch i32 %month, label %long [
    i32 2, label %february
    i32 4, label %short
    i32 6, label %short
  ]

february:
  ret i32 28

short:
  ret i32 30

long:
  ret i32 31
}
