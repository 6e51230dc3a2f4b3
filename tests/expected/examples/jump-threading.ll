; jump-threading: applied: coming from %missing, %check always goes on to %failure

define i32 @lookup(ptr %table, i32 %key) {
entry:
  %outside = icmp ugt i32 %key, 3
  br i1 %outside, label %missing, label %fetch

missing:
  br label %failure

fetch:
  %address = getelementptr i32, ptr %table, i32 %key
  %entry.value = load i32, ptr %address
  br label %check

check:
  %failed = icmp slt i32 %entry.value, 0
  br i1 %failed, label %failure, label %success

failure:
  ret i32 0

success:
  ret i32 %entry.value
}
