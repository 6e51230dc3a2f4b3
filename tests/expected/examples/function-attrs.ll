; function-attrs: applied: its body and its callees show that it is norecurse, nounwind, willreturn, memory(argmem: read)
; function-attrs: applied: it keeps no copy of %items
; function-attrs: applied: its body and its callees show that it is norecurse, nounwind, willreturn, memory(argmem: read)
; function-attrs: applied: it keeps no copy of %items

define i32 @first(ptr nocapture %items) norecurse nounwind willreturn memory(argmem: read) {
entry:
  %item = load i32, ptr %items
  ret i32 %item
}

define i32 @first_squared(ptr nocapture %items) norecurse nounwind willreturn memory(argmem: read) {
entry:
  %item = call i32 @first(ptr %items)
  %square = mul i32 %item, %item
  ret i32 %square
}
