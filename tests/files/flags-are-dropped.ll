; passes: gvn,reassociate,instcombine

declare void @use(...)
declare i32 @lane() convergent memory(none) nounwind willreturn

define void @repeated(i32 %a, i32 %b, float %x, ptr %p) {
  %strict = add nsw nuw i32 %a, %b
  %loose = add nuw i32 %b, %a
  %fast = fmul fast float %x, %x
  %careful = fmul nsz float %x, %x
  %promised = load ptr, ptr %p, !nonnull !{}
  %plain = load ptr, ptr %p
  call void (...) @use(i32 %strict, i32 %loose, float %fast, float %careful, ptr %promised, ptr %plain)
  ret void
}

define i8 @constants_overflow_between_themselves(i8 %x) {
  %first = add nsw i8 %x, 100
  %second = add nsw i8 %first, 100
  ret i8 %second
}

define float @floats_keep_their_order(float %x) {
  %first = fadd float %x, 1.0e10
  %second = fadd float %first, -1.0e10
  %third = fadd float %second, 0.0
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
