; As a release build of clang writes it, with numbers for names.
@0 = private constant i32 10

define i32 @at_least_ten(i32 %0) {
  %2 = load i32, ptr @0
  %3 = icmp slt i32 %0, %2
  br i1 %3, label %4, label %5

4:
  ret i32 %2

5:
  ret i32 %0
}
