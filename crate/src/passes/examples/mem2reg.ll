; The counter and the total live in stack slots, as a C compiler first writes them.
define i32 @sum_below(i32 %n) {
entry:
  %i = alloca i32
  %total = alloca i32
  store i32 0, ptr %i
  store i32 0, ptr %total
  br label %test

test:
  %count = load i32, ptr %i
  %more = icmp slt i32 %count, %n
  br i1 %more, label %body, label %done

body:
  %old = load i32, ptr %total
  %new = add i32 %old, %count
  store i32 %new, ptr %total
  %next = add i32 %count, 1
  store i32 %next, ptr %i
  br label %test

done:
  %result = load i32, ptr %total
  ret i32 %result
}
