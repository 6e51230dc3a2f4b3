; sroa: applied: %p is accessed as 2 separate pieces
; sroa: applied: %p.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %p.at4 is only loaded and stored, so it needs no memory

%Point = type { i32, i32 }

define i32 @spread(ptr %from, i1 %flip) {
entry:
  %p.at0.copy = load i32, ptr %from, align 1
  %0 = getelementptr inbounds i8, ptr %from, i64 4
  %p.at4.copy = load i32, ptr %0, align 1
  br i1 %flip, label %negate, label %done

negate:
  %negated = sub i32 0, %p.at4.copy
  br label %done

done:
  %p.at4.0 = phi i32 [ %p.at4.copy, %entry ], [ %negated, %negate ]
  %sum = add i32 %p.at0.copy, %p.at4.0
  ret i32 %sum
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
