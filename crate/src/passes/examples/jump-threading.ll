define i32 @lookup(ptr %table, i32 %key) {
entry:
  %outside = icmp ugt i32 %key, 3
  br i1 %outside, label %missing, label %fetch

missing:
  br label %check

fetch:
  %address = getelementptr i32, ptr %table, i32 %key
  %entry.value = load i32, ptr %address
  br label %check

check:
  %found = phi i32 [ -1, %missing ], [ %entry.value, %fetch ]
  %failed = icmp slt i32 %found, 0
  br i1 %failed, label %failure, label %success

failure:
  ret i32 0

success:
  ret i32 %found
}
