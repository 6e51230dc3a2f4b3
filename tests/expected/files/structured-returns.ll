; single-return: applied: 2 returns now share one block
; single-return: applied: the edge from %columns to %found leaves more than the loop at %columns
; single-return: applied: values that no longer dominate their uses get phis
; single-return: declined: this return stays, since it must directly follow its musttail or deoptimize call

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
  br i1 %hit, label %merge, label %miss

found:
  br label %return

miss:
  %column.next = add i32 %column, 1
  %more.columns = icmp slt i32 %column.next, 9
  br i1 %more.columns, label %columns, label %merge

merge:
  %merge.target = phi i1 [ false, %columns ], [ true, %miss ]
  br i1 %merge.target, label %row.done, label %found

row.done:
  %row.next = add i32 %row, 1
  %more.rows = icmp slt i32 %row.next, 9
  br i1 %more.rows, label %rows, label %none

none:
  br label %return

return:
  %return.value = phi i32 [ %column, %found ], [ 0, %none ]
  ret i32 %return.value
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
