; break-constant-expr: applied: a constant operand of the store is now computed by instructions
; break-constant-expr: applied: a constant operand of %place is now computed by instructions

@table = global [4 x i32] zeroinitializer

define i32 @pick(i1 %last, ptr %out) {
entry:
  br i1 %last, label %high, label %join

high:
  %0 = ptrtoint ptr @table to i64
  %1 = add i64 %0, 12
  store i64 %1, ptr %out
  %2 = getelementptr i32, ptr @table, i64 3
  br label %join

join:
  %place = phi ptr [ %2, %high ], [ @table, %entry ]
  %item = load i32, ptr %place
  ret i32 %item
}
