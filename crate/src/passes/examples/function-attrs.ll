; @first only reads through its argument. Once that is known, so much is known of its caller too.
define i32 @first(ptr %items) {
entry:
  %item = load i32, ptr %items
  ret i32 %item
}

define i32 @first_squared(ptr %items) {
entry:
  %item = call i32 @first(ptr %items)
  %square = mul i32 %item, %item
  ret i32 %square
}
