; passes: break-constant-expr

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@third = global ptr getelementptr (i32, ptr @table, i64 2)

define i32 @pick(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %done
    i32 1, label %done
  ]

other:
  br label %done

done:
  %p = phi ptr [ getelementptr (i32, ptr @table, i64 1), %entry ], [ getelementptr (i32, ptr @table, i64 1), %entry ], [ @table, %other ]
  %value = load i32, ptr %p
  ret i32 %value
}

define i32 @main() {
  %nested = extractvalue { i32, [1 x ptr] } { i32 5, [1 x ptr] [ptr getelementptr (i32, ptr @table, i64 3)] }, 1, 0
  %last = load i32, ptr %nested
  %lane = extractelement <2 x i64> <i64 ptrtoint (ptr @table to i64), i64 6>, i32 1
  %gap = sub i64 ptrtoint (ptr @table to i64), ptrtoint (ptr @table to i64)
  %picked = call i32 @pick(i32 1)
  %sum = add i32 %last, %picked
  ret i32 %sum
}
