; reg2mem: applied: %gap is used in another block
; reg2mem: applied: %raised is used in another block
; reg2mem: applied: each predecessor of %result stores its value

define i32 @larger(i32 %a, i32 %b) {
entry:
  %result.slot = alloca i32, align 4
  %raised.slot = alloca i32, align 4
  %gap.slot = alloca i32, align 4
  %gap = sub i32 %a, %b
  store i32 %gap, ptr %gap.slot, align 4
  %first = icmp sgt i32 %gap, 0
  store i32 %b, ptr %result.slot, align 4
  br i1 %first, label %raise, label %done

raise:
  %gap.reload = load i32, ptr %gap.slot, align 4
  %raised = add i32 %b, %gap.reload
  store i32 %raised, ptr %raised.slot, align 4
  %raised.reload = load i32, ptr %raised.slot, align 4
  store i32 %raised.reload, ptr %result.slot, align 4
  br label %done

done:
  %result.reload = load i32, ptr %result.slot, align 4
  ret i32 %result.reload
}
