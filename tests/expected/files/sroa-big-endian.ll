; sroa: applied: %union is accessed as 2 separate pieces
; sroa: applied: %union.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %union.at2 is only loaded and stored, so it needs no memory
; sroa: applied: %buffer is accessed as 2 separate pieces
; sroa: applied: %buffer.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %buffer.at1 is only loaded and stored, so it needs no memory
; instcombine: applied: %5 is always 65793

target datalayout = "E-i64:64"

define i16 @first_half() {
  ret i16 4660
}

define i32 @filled_then_patched(i8 %byte) {
  %1 = zext i8 %byte to i32
  %2 = shl i32 %1, 24
  %3 = or i32 %2, 65793
  ret i32 %3
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
