@calls = global i32 0

define i32 @update(ptr noalias %cell, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %reset, label %set

reset:
  %one = add i32 %n, 1
  store i32 %one, ptr %cell
  br label %done

set:
  store i32 %n, ptr %cell
  br label %done

done:
  store i32 1, ptr @calls
  %value = load i32, ptr %cell
  ret i32 %value
}
