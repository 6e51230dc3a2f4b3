; tailcallelim: applied: what is left to do after the call moves into an accumulator, so it becomes a jump back

define i32 @factorial(i32 %n) {
start:
  br label %entry

entry:
  %n.tail = phi i32 [ %n, %start ], [ %less, %recurse ]
  %accumulator = phi i32 [ 1, %start ], [ %product, %recurse ]
  %small = icmp ule i32 %n.tail, 1
  br i1 %small, label %base, label %recurse

base:
  ret i32 %accumulator

recurse:
  %less = sub i32 %n.tail, 1
  %product = mul i32 %accumulator, %n.tail
  br label %entry
}
