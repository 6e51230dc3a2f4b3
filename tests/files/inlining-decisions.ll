; passes: inline,function-attrs,globaldce

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  ret i32 %product
}

define internal i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

define internal i32 @countdown(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %again

again:
  %less = sub i32 %n, 1
  %rest = call i32 @countdown(i32 %less)
  ret i32 %rest

done:
  ret i32 7
}

define i32 @main() {
  %a = call i32 @square(i32 3)
  %b = call i32 @kept(i32 %a)
  %c = call i32 @replaceable(i32 %b)
  %d = call i32 @countdown(i32 %c)
  call i32 (ptr, ...) @printf(ptr @format, i32 %d)
  ret i32 0
}
