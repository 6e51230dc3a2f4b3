; passes: sroa
target datalayout = "e-i64:64"

@outside = global i32 100

define i32 @loads_through_a_select(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}

; %other may be null where it is not chosen.
define i32 @stores_through_a_select(i1 %c, ptr %other) {
  %a = alloca i32
  store i32 3, ptr %a
  %p = select i1 %c, ptr %a, ptr %other
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @member_through_a_phi(i1 %c) {
entry:
  %a = alloca { i32, i32 }
  %b = alloca { i32, i32 }
  store { i32, i32 } { i32 5, i32 6 }, ptr %a
  store { i32, i32 } { i32 7, i32 8 }, ptr %b
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %b, %side ]
  %second = getelementptr { i32, i32 }, ptr %p, i32 0, i32 1
  %v = load i32, ptr %second
  ret i32 %v
}

define i32 @chosen_index(i1 %c) {
  %row = alloca [2 x i32]
  store [2 x i32] [i32 9, i32 10], ptr %row
  %i = select i1 %c, i64 0, i64 1
  %p = getelementptr i32, ptr %row, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}

; The store comes between the phi and the load, so that member stays in memory. So does the volatile one.
define i32 @parts_stay(i1 %c) {
entry:
  %s = alloca { i32, i32, i32 }
  store { i32, i32, i32 } { i32 11, i32 12, i32 13 }, ptr %s
  %middle = getelementptr i8, ptr %s, i64 4
  %last = getelementptr i8, ptr %s, i64 8
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi ptr [ %middle, %entry ], [ @outside, %side ]
  store i32 14, ptr %middle
  %x = load i32, ptr %p
  %y = load i32, ptr %s
  %z = load volatile i32, ptr %last
  %xy = add i32 %x, %y
  %v = add i32 %xy, %z
  ret i32 %v
}

define i32 @lanes(i32 %x) {
  %s = alloca <4 x i32>
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %s
  %third = getelementptr i32, ptr %s, i64 2
  store i32 %x, ptr %third
  %all = load <4 x i32>, ptr %s
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %all)
  %first = load i32, ptr %s
  %v = sub i32 %sum, %first
  ret i32 %v
}

define i32 @bytes_of_a_pointer(ptr %tagged) {
  %union = alloca ptr
  store ptr %tagged, ptr %union
  %second = getelementptr i8, ptr %union, i64 1
  store i8 2, ptr %second
  %half = load i16, ptr %union
  %v = zext i16 %half to i32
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
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h)
  ret void
}

define i32 @main() {
  call void @show(i1 true, ptr null)
  call void @show(i1 false, ptr @outside)
  ret i32 0
}

declare i32 @printf(ptr, ...)
