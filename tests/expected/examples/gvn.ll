; gvn: applied: a branch above shows that %n is 0
; gvn: applied: %one is always 1
; gvn: applied: the value of %value is known on every path to it

@calls = global i32 0

define i32 @update(ptr noalias %cell, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %reset, label %set

reset:
  store i32 1, ptr %cell
  br label %done

set:
  store i32 %n, ptr %cell
  br label %done

done:
  %value.0 = phi i32 [ 1, %reset ], [ %n, %set ]
  store i32 1, ptr @calls
  ret i32 %value.0
}
