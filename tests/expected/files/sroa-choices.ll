; sroa: applied: each address that %p chooses from gets its own accesses
; sroa: applied: %b is accessed as one value
; sroa: applied: %a is only loaded and stored, so it needs no memory
; sroa: applied: %b.at0 is only loaded and stored, so it needs no memory
; sroa: applied: each address that %p chooses from gets its own accesses
; sroa: applied: %a is only loaded and stored, so it needs no memory
; sroa: applied: %second is computed for each side of %p
; sroa: applied: each address that %second.0 chooses from gets its own accesses
; sroa: applied: %a is accessed as 2 separate pieces
; sroa: applied: %b is accessed as 2 separate pieces
; sroa: applied: %a.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %a.at4 is only loaded and stored, so it needs no memory
; sroa: applied: %b.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %b.at4 is only loaded and stored, so it needs no memory
; sroa: applied: %p is computed for each side of %i
; sroa: applied: each address that %p chooses from gets its own accesses
; sroa: applied: %row is accessed as 2 separate pieces
; sroa: applied: %row.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %row.at4 is only loaded and stored, so it needs no memory
; sroa: applied: %s is accessed as 3 separate pieces
; sroa: applied: %s.at0 is only loaded and stored, so it needs no memory
; sroa: declined: %s.at4 stays in memory: it is volatile, or its address goes through a phi that must stay
; sroa: declined: %s.at8 stays in memory: it is volatile, or its address goes through a phi that must stay
; sroa: applied: %s is accessed as one value
; sroa: applied: %s.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %union is accessed as one value
; sroa: applied: %union.at0 is only loaded and stored, so it needs no memory

target datalayout = "e-i64:64"

@outside = global i32 100

define i32 @loads_through_a_select(i1 %c) {
  %v = select i1 %c, i32 1, i32 2
  ret i32 %v
}

define i32 @stores_through_a_select(i1 %c, ptr %other) {
  %frozen = freeze i1 %c
  br i1 %frozen, label %choose.true, label %choose.false

choose.true:
  br label %chosen

choose.false:
  %old.side.0 = load i32, ptr %other
  br label %chosen

chosen:
  %old = phi i32 [ 3, %choose.true ], [ %old.side.0, %choose.false ]
  %new = add i32 %old, 1
  %frozen.0 = freeze i1 %c
  br i1 %frozen.0, label %choose.true.0, label %choose.false.0

choose.true.0:
  br label %chosen.0

choose.false.0:
  store i32 %new, ptr %other
  br label %chosen.0

chosen.0:
  %a.0 = phi i32 [ %new, %choose.true.0 ], [ 3, %choose.false.0 ]
  ret i32 %a.0
}

define i32 @member_through_a_phi(i1 %c) {
entry:
  br i1 %c, label %side, label %join

side:
  br label %join

join:
  %v.0 = phi i32 [ 6, %entry ], [ 8, %side ]
  ret i32 %v.0
}

define i32 @chosen_index(i1 %c) {
  %v = select i1 %c, i32 9, i32 10
  ret i32 %v
}

define i32 @parts_stay(i1 %c) {
entry:
  %s.at4 = alloca [4 x i8], align 4
  %s.at8 = alloca [4 x i8], align 4
  store i32 12, ptr %s.at4, align 4
  store i32 13, ptr %s.at8, align 4
  br i1 %c, label %side, label %join

side:
  br label %join

join:
  %p = phi ptr [ %s.at4, %entry ], [ @outside, %side ]
  store i32 14, ptr %s.at4, align 4
  %x = load i32, ptr %p
  %z = load volatile i32, ptr %s.at8
  %xy = add i32 %x, 11
  %v = add i32 %xy, %z
  ret i32 %v
}

define i32 @lanes(i32 %x) {
  %1 = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %x, i32 2
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %1)
  %2 = extractelement <4 x i32> %1, i32 0
  %v = sub i32 %sum, %2
  ret i32 %v
}

define i32 @bytes_of_a_pointer(ptr %tagged) {
  %1 = ptrtoint ptr %tagged to i64
  %2 = freeze i64 %1
  %3 = and i64 %2, -65281
  %4 = or i64 %3, 512
  %5 = inttoptr i64 %4 to ptr
  %6 = ptrtoint ptr %5 to i64
  %7 = trunc i64 %6 to i16
  %v = zext i16 %7 to i32
  ret i32 %v
}

@format = constant [22 x i8] c"%d %d %d %d %d %d %d\0A\00"

define void @show(i1 %c, ptr %other) {
  %a = call i32 @loads_through_a_select(i1 %c)
  %b = call i32 @stores_through_a_select(i1 %c, ptr %other)
  %d = call i32 @member_through_a_phi(i1 %c)
  %e = call i32 @chosen_index(i1 %c)
  %f = call i32 @parts_stay(i1 %c)
  %g = call i32 @lanes(i32 20)
  %h = call i32 @bytes_of_a_pointer(ptr inttoptr (i64 4660 to ptr))
  %1 = call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h)
  ret void
}

define i32 @main() {
  call void @show(i1 true, ptr null)
  call void @show(i1 false, ptr @outside)
  ret i32 0
}

declare i32 @printf(ptr, ...)
