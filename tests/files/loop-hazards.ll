; passes: licm,loop-deletion,simple-loop-unswitch,loop-unroll
; No loop here may go or be copied, and no instruction may leave one.

declare void @barrier() convergent nounwind willreturn

define i32 @may_not_be_reached(ptr %p, i32 %a, i32 %b, i32 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %done

body:
  %quotient = sdiv i32 %a, %b
  %loaded = load i32, ptr %p
  %step = xor i32 %quotient, %loaded
  %next = add i32 %i, %step
  br label %test

done:
  ret i32 %i
}

define void @may_never_end(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define void @may_never_store(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, 1000
  br i1 %found, label %record, label %latch

record:
  store i32 %i, ptr %p
  br label %latch

latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define void @has_a_barrier(i1 %c, ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @barrier()
  br i1 %c, label %work, label %latch

work:
  store i32 %i, ptr %p
  br label %latch

latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 2
  br i1 %again, label %loop, label %done

done:
  ret void
}
