; break-constant-expr: applied: a constant operand of %p is now computed by instructions
; break-constant-expr: applied: a constant operand of %nested is now computed by instructions
; break-constant-expr: applied: a constant operand of %lane is now computed by instructions
; break-constant-expr: applied: a constant operand of %gap is now computed by instructions
; break-constant-expr: applied: a constant operand of %gap is now computed by instructions

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@third = global ptr getelementptr (i32, ptr @table, i64 2)

define i32 @pick(i32 %x) {
entry:
  %0 = getelementptr i32, ptr @table, i64 1
  switch i32 %x, label %other [
    i32 0, label %done
    i32 1, label %done
  ]

other:
  br label %done

done:
  %p = phi ptr [ %0, %entry ], [ %0, %entry ], [ @table, %other ]
  %value = load i32, ptr %p
  ret i32 %value
}

define i32 @main() {
  %1 = getelementptr i32, ptr @table, i64 3
  %2 = insertvalue [1 x ptr] poison, ptr %1, 0
  %3 = insertvalue { i32, [1 x ptr] } { i32 5, [1 x ptr] poison }, [1 x ptr] %2, 1
  %nested = extractvalue { i32, [1 x ptr] } %3, 1, 0
  %last = load i32, ptr %nested
  %4 = ptrtoint ptr @table to i64
  %5 = insertelement <2 x i64> <i64 poison, i64 6>, i64 %4, i32 0
  %lane = extractelement <2 x i64> %5, i32 1
  %6 = ptrtoint ptr @table to i64
  %gap = sub i64 %6, %6
  %picked = call i32 @pick(i32 1)
  %sum = add i32 %last, %picked
  ret i32 %sum
}
