; Every caller passes false for %verbose, so the logging goes and the result is always 0.
declare void @log(i32)

define internal i32 @put(ptr %place, i32 %value, i1 %verbose) {
entry:
  store i32 %value, ptr %place
  br i1 %verbose, label %report, label %done

report:
  call void @log(i32 %value)
  br label %done

done:
  %lines = phi i32 [ 1, %report ], [ 0, %entry ]
  ret i32 %lines
}

define i32 @put_both(ptr %a, ptr %b) {
entry:
  %first = call i32 @put(ptr %a, i32 1, i1 false)
  %second = call i32 @put(ptr %b, i32 2, i1 false)
  %lines = add i32 %first, %second
  ret i32 %lines
}
