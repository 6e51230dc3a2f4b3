%Point = type { i32, i32 }

define i32 @spread(ptr %from, i1 %flip) {
entry:
  %p = alloca %Point
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 8, i1 false)
  %y.address = getelementptr %Point, ptr %p, i32 0, i32 1
  br i1 %flip, label %negate, label %done

negate:
  %old = load i32, ptr %y.address
  %negated = sub i32 0, %old
  store i32 %negated, ptr %y.address
  br label %done

done:
  %x = load i32, ptr %p
  %y = load i32, ptr %y.address
  %sum = add i32 %x, %y
  ret i32 %sum
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
