; Address arithmetic hides in the operands of a phi and a store.
@table = global [4 x i32] zeroinitializer

define i32 @pick(i1 %last, ptr %out) {
entry:
  br i1 %last, label %high, label %join

high:
  store i64 add (i64 ptrtoint (ptr @table to i64), i64 12), ptr %out
  br label %join

join:
  %place = phi ptr [ getelementptr (i32, ptr @table, i64 3), %high ], [ @table, %entry ]
  %item = load i32, ptr %place
  ret i32 %item
}
