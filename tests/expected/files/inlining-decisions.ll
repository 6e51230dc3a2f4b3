; function-attrs: applied: its body and its callees show that it is norecurse, nounwind, willreturn, memory(none)
; function-attrs: applied: its body and its callees show that it is norecurse, nounwind, willreturn, memory(none)
; function-attrs: declined: nothing is inferred: the linker may choose another definition
; inline: declined: @countdown is not inlined: it is in the same SCC as its caller, so inlining would never end
; function-attrs: applied: its body and its callees show that it is nounwind, memory(none)
; inline: declined: @countdown is not inlined: it is recursive
; inline: declined: @replaceable is not inlined: the linker may choose another definition
; inline: declined: @kept is not inlined: it is marked noinline; inline<ignore-noinline> overrides that
; inline: applied: @square is inlined: its cost of 0 (size 1, less 4 saved at this call) is within the threshold of 2250 for the only call of a local function
; globaldce: applied: nothing that is visible outside the module leads to @square

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal i32 @kept(i32 %x) norecurse nounwind willreturn memory(none) noinline {
  ret i32 %x
}

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

define internal i32 @countdown(i32 %n) nounwind memory(none) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %again

again:
  %less = sub i32 %n, 1
  %rest = call i32 @countdown(i32 %less)
  ret i32 %rest

done:
  ret i32 7
}

define i32 @main() {
  %product.i = mul i32 3, 3
  %b = call i32 @kept(i32 %product.i)
  %c = call i32 @replaceable(i32 %b)
  %d = call i32 @countdown(i32 %c)
  %1 = call i32 (ptr, ...) @printf(ptr @format, i32 %d)
  ret i32 0
}
