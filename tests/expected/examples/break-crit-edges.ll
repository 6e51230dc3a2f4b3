; break-crit-edges: applied: the edge from %entry to %done is critical

define i32 @magnitude(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %negate, label %done.edge

done.edge:
  br label %done

negate:
  %flipped = sub i32 0, %x
  br label %done

done:
  %result = phi i32 [ %flipped, %negate ], [ %x, %done.edge ]
  ret i32 %result
}
