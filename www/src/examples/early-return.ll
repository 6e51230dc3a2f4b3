; A return from inside two loops, which
; structured control flow has to unwind
; one loop at a time.

define i32 @find(ptr %grid, i32 %wanted) {
entry:
  br label %rows

rows:
  %y = phi i32 [ 0, %entry ], [ %y.next, %next.row ]
  br label %cells

cells:
  %x = phi i32 [ 0, %rows ], [ %x.next, %next.cell ]
  %at = getelementptr [8 x i32], ptr %grid, i32 %y, i32 %x
  %cell = load i32, ptr %at
  %hit = icmp eq i32 %cell, %wanted
  br i1 %hit, label %found, label %next.cell

next.cell:
  %x.next = add i32 %x, 1
  %in.row = icmp ult i32 %x.next, 8
  br i1 %in.row, label %cells, label %next.row

next.row:
  %y.next = add i32 %y, 1
  %in.grid = icmp ult i32 %y.next, 8
  br i1 %in.grid, label %rows, label %missing

found:
  ret i32 %y

missing:
  ret i32 -1
}
