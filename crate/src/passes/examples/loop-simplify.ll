; The loop is entered from a branch, has two back edges, and shares its exit with the entry.
define i32 @collatz_steps(i32 %start) {
entry:
  %trivial = icmp ule i32 %start, 1
  br i1 %trivial, label %done, label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %half, %even ], [ %grown, %odd ]
  %steps = phi i32 [ 0, %entry ], [ %more, %even ], [ %more, %odd ]
  %more = add i32 %steps, 1
  %is_odd = trunc i32 %n to i1
  br i1 %is_odd, label %odd, label %even

odd:
  %triple = mul i32 %n, 3
  %grown = add i32 %triple, 1
  br label %loop

even:
  %half = lshr i32 %n, 1
  %is_one = icmp eq i32 %half, 1
  br i1 %is_one, label %done, label %loop

done:
  %result = phi i32 [ 0, %entry ], [ %more, %even ]
  ret i32 %result
}
