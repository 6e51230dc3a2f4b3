; gvn: applied: %loose repeats %strict
; gvn: applied: %careful repeats %fast
; gvn: applied: %plain loads what is known to be %promised
; reassociate: applied: 1 of the terms of %second fold or cancel

declare void @use(...)

declare i32 @lane() convergent memory(none) nounwind willreturn

define void @repeated(i32 %a, i32 %b, float %x, ptr %p) {
  %strict = add nuw i32 %a, %b
  %fast = fmul nsz float %x, %x
  %promised = load ptr, ptr %p
  call void (...) @use(i32 %strict, i32 %strict, float %fast, float %fast, ptr %promised, ptr %promised)
  ret void
}

define i8 @constants_overflow_between_themselves(i8 %x) {
  %second = add i8 %x, -56
  ret i8 %second
}

define float @floats_keep_their_order(float %x) {
  %first = fadd float %x, 1.000000e+10
  %second = fadd float %first, -1.000000e+10
  %third = fadd float %second, 0.000000e+00
  ret float %third
}

define i32 @convergent_calls_differ(i1 %c) {
entry:
  %all = call i32 @lane()
  br i1 %c, label %some, label %done

some:
  %few = call i32 @lane()
  ret i32 %few

done:
  ret i32 %all
}
