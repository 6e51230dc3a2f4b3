; passes: instcombine,gvn,simplifycfg

define i32 @rotates(i32 %x) {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 27
  %v = or i32 %down, %up
  ret i32 %v
}

define i32 @clamps_its_magnitude(i32 %x) {
  %negative = icmp slt i32 %x, 0
  %negated = sub i32 0, %x
  %size = select i1 %negative, i32 %negated, i32 %x
  %large = icmp sge i32 %size, 100
  %v = select i1 %large, i32 100, i32 %size
  ret i32 %v
}

define i1 @ends_in_a_range(i1 %c, i32 %x) {
  %low = icmp slt i32 %x, 1
  %high = icmp sgt i32 %x, 9
  %first = select i1 %c, i1 true, i1 %low
  %v = select i1 %first, i1 true, i1 %high
  ret i1 %v
}

define void @neighbours(ptr %p, i32 %i, i32 %x) {
  %next = add nsw i32 %i, 1
  %next.wide = sext i32 %next to i64
  %a = getelementptr inbounds i8, ptr %p, i64 %next.wide
  %masked = and i32 %x, 255
  %byte = trunc i32 %masked to i8
  store i8 %byte, ptr %a
  %wraps = add i32 %i, 2
  %wraps.wide = sext i32 %wraps to i64
  %b = getelementptr inbounds i8, ptr %p, i64 %wraps.wide
  store i8 0, ptr %b
  ret void
}

define i1 @was_read(ptr %p, ptr %q) {
  %inside = getelementptr inbounds i8, ptr %p, i64 8
  store i8 0, ptr %inside
  %anywhere = getelementptr i8, ptr %q, i64 8
  store i8 1, ptr %anywhere
  %p.null = icmp eq ptr %p, null
  %q.null = icmp eq ptr %q, null
  %v = xor i1 %p.null, %q.null
  ret i1 %v
}

define i1 @null_is_memory(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  %v = icmp eq ptr %p, null
  ret i1 %v
}

define void @skips_blanks(i8 %c) {
entry:
  %space = icmp eq i8 %c, 32
  %tab = icmp eq i8 %c, 9
  %blank = select i1 %space, i1 true, i1 %tab
  br i1 %blank, label %skip, label %exit
skip:
  call void @work()
  br label %exit
exit:
  ret void
}

define i32 @shares_cases(i32 %x, i1 %a, i1 %b) {
entry:
  switch i32 %x, label %join [ i32 1, label %one
                               i32 3, label %three
                               i32 5, label %five
                               i32 7, label %seven ]
one:
  br label %join
three:
  br label %join
five:
  %a.wide = zext i1 %a to i32
  br label %join
seven:
  %b.wide = zext i1 %b to i32
  br label %join
join:
  %v = phi i32 [ 0, %entry ], [ 1, %one ], [ 1, %three ], [ %a.wide, %five ], [ %b.wide, %seven ]
  ret i32 %v
}

declare void @work()
