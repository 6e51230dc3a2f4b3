define i32 @larger(i32 %a, i32 %b) {
entry:
  %gap = sub i32 %a, %b
  %first = icmp sgt i32 %gap, 0
  br i1 %first, label %raise, label %done

raise:
  %raised = add i32 %b, %gap
  br label %done

done:
  %result = phi i32 [ %raised, %raise ], [ %b, %entry ]
  ret i32 %result
}
