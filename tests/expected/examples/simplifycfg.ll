; simplifycfg: applied: branch folded: its condition is false
; simplifycfg: applied: %hop is reached only by the jump from %entry
; simplifycfg: applied: nothing leads to %debug any more
; simplifycfg: applied: both sides of the branch on %negative are cheap and safe to run, so selects replace it
; simplifycfg: applied: %done is reached only by the jump from %test
; simplifycfg: applied: %test is reached only by the jump from %entry

declare void @trace(i32)

define i32 @magnitude(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  %minus = sub i32 0, %x
  %result.sel = select i1 %negative, i32 %minus, i32 %x
  ret i32 %result.sel
}
