; loop-simplify: applied: %loop needs a preheader
; loop-simplify: applied: %done needs predecessors in the loop only
; loop-simplify: applied: %loop needs one back edge

define i32 @collatz_steps(i32 %start) {
entry:
  %trivial = icmp ule i32 %start, 1
  br i1 %trivial, label %done, label %loop.preheader

loop.preheader:
  br label %loop

loop:
  %n = phi i32 [ %start, %loop.preheader ], [ %n.in, %loop.latch ]
  %steps = phi i32 [ 0, %loop.preheader ], [ %more, %loop.latch ]
  %more = add i32 %steps, 1
  %is_odd = trunc i32 %n to i1
  br i1 %is_odd, label %odd, label %even

odd:
  %triple = mul i32 %n, 3
  %grown = add i32 %triple, 1
  br label %loop.latch

even:
  %half = lshr i32 %n, 1
  %is_one = icmp eq i32 %half, 1
  br i1 %is_one, label %done.exit, label %loop.latch

loop.latch:
  %n.in = phi i32 [ %half, %even ], [ %grown, %odd ]
  br label %loop

done.exit:
  br label %done

done:
  %result = phi i32 [ 0, %entry ], [ %more, %done.exit ]
  ret i32 %result
}
