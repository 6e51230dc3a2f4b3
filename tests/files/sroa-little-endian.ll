; passes: sroa,instcombine
target datalayout = "e-i64:64"

define i16 @first_half() {
  %union = alloca i32
  store i32 305419896, ptr %union ; 0x12345678
  %half = load i16, ptr %union
  ret i16 %half
}

define i32 @filled_then_patched(i8 %byte) {
  %buffer = alloca [4 x i8]
  call void @llvm.memset.p0.i64(ptr %buffer, i8 1, i64 4, i1 false)
  store i8 %byte, ptr %buffer
  %word = load i32, ptr %buffer
  ret i32 %word
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
