; passes: sccp

define i32 @decides(i8 %x, i1 %c) {
  %wide = zext i8 %x to i32
  %step = select i1 %c, i32 3, i32 7
  %sum = add i32 %wide, %step
  %masked = and i32 %sum, 511
  %half = sdiv i32 %masked, 2
  %small = icmp ult i32 %half, 132
  %may_be_small = icmp ult i32 %half, 131
  %both = and i1 %small, %may_be_small
  %v = select i1 %both, i32 %half, i32 -1
  ret i32 %v
}

define i32 @drops_cases(i32 %x) {
entry:
  %low = urem i32 %x, 3
  switch i32 %low, label %other [ i32 2, label %two
                                  i32 3, label %never ]
two:
  ret i32 20
never:
  ret i32 30
other:
  ret i32 0
}

; Only the counter that cannot wrap is known not to be negative.
define void @counts(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %i.wide = sext i32 %i to i64
  %j.wide = sext i32 %j to i64
  %more = call i1 @see(i64 %i.wide, i64 %j.wide)
  %i.next = add nsw i32 %i, 1
  %j.next = add i32 %j, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Undef lies in no range, and neither does the freeze of what may be poison.
define i1 @stays(i8 %k, i8 %x) {
entry:
  switch i8 %k, label %join [ i8 0, label %a
                              i8 1, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %v = phi i8 [ undef, %entry ], [ 1, %a ], [ 2, %b ]
  %wide = sext i8 %v to i64
  %low = lshr i8 %x, 4
  %frozen = freeze i8 %low
  %frozen.wide = sext i8 %frozen to i64
  %r = call i1 @see(i64 %wide, i64 %frozen.wide)
  ret i1 %r
}

declare i1 @see(i64, i64)
