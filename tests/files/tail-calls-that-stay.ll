; passes: tailcallelim

define weak i32 @replaceable(i32 %n) {
  %result = call i32 @replaceable(i32 %n)
  ret i32 %result
}

define i32 @passes_its_slot(ptr %outer) {
  %slot = alloca i32
  store i32 1, ptr %slot
  %result = call i32 @passes_its_slot(ptr %slot)
  ret i32 %result
}

define i32 @subtracts(i32 %n) {
  %rest = call i32 @subtracts(i32 %n)
  %result = sub i32 %n, %rest
  ret i32 %result
}
