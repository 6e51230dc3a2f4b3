; passes: single-return<structured>

define i32 @factor(i32 %n) {
entry:
  br label %rows

rows:
  %row = phi i32 [ 2, %entry ], [ %row.next, %row.done ]
  br label %columns

columns:
  %column = phi i32 [ 2, %rows ], [ %column.next, %miss ]
  %product = mul i32 %row, %column
  %hit = icmp eq i32 %product, %n
  br i1 %hit, label %found, label %miss

found:
  ret i32 %column

miss:
  %column.next = add i32 %column, 1
  %more.columns = icmp slt i32 %column.next, 9
  br i1 %more.columns, label %columns, label %row.done

row.done:
  %row.next = add i32 %row, 1
  %more.rows = icmp slt i32 %row.next, 9
  br i1 %more.rows, label %rows, label %none

none:
  ret i32 0
}

define i32 @bound(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %plain, label %tail

plain:
  ret i32 40

tail:
  %result = musttail call i32 @factor(i32 %n)
  ret i32 %result
}

define i32 @main() {
  %a = call i32 @bound(i32 35)
  %b = call i32 @bound(i32 37)
  %c = call i32 @bound(i32 0)
  %ab = add i32 %a, %b
  %all = add i32 %ab, %c
  ret i32 %all
}
