; inline: applied: @guarded is inlined: its cost of 9 (size 13, less 4 saved at this call) is within the threshold of 2250 for the only call of a local function
; reg2mem: applied: %first is used in another block
; mem2reg: applied: %first.slot is only loaded and stored, so it needs no memory
; simplifycfg: applied: %done is reached only by the jump from %done.edge
; break-crit-edges: declined: the edge to %handler is critical, but unwinds or is indirect
; break-crit-edges: declined: the edge to %handler is critical, but unwinds or is indirect
; reg2mem: applied: %first.i is used in another block
; reg2mem: applied: %exception.i is used in another block
; reg2mem: applied: %second.i is used in another block
; reg2mem: applied: %exception is used in another block
; reg2mem: applied: each predecessor of %exception.0 stores its value
; reg2mem: applied: each predecessor of %result stores its value
; mem2reg: applied: %result.slot is only loaded and stored, so it needs no memory
; mem2reg: applied: %exception.0.slot is only loaded and stored, so it needs no memory
; mem2reg: applied: %exception.slot is only loaded and stored, so it needs no memory
; mem2reg: applied: %second.i.slot is only loaded and stored, so it needs no memory
; mem2reg: applied: %exception.i.slot is only loaded and stored, so it needs no memory
; mem2reg: applied: %first.i.slot is only loaded and stored, so it needs no memory
; simplifycfg: applied: %invoke.next only jumps to %handler.body, so its predecessors go there directly
; simplifycfg: applied: %done.i is reached only by the jump from %done.i.edge
; simplifycfg: applied: %handler.body only jumps to %done, so its predecessors go there directly
; simplifycfg: applied: %invoke.next.0 is reached only by the jump from %invoke.next.0.edge
; simplifycfg: applied: %guarded.exit is reached only by the jump from %invoke.next.0.edge
; simplifycfg: applied: %invoke.next.0.edge only jumps to %done, so its predecessors go there directly

declare i32 @may_throw(i32)

declare void @release()

declare i32 @__gxx_personality_v0(...)

define internal i32 @guarded(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i32 @may_throw(i32 %x)
          to label %done.edge unwind label %cleanup

cleanup:
  %exception = landingpad { ptr, i32 }
          cleanup
  call void @release()
  resume { ptr, i32 } %exception

done.edge:
  %second = call i32 @may_throw(i32 %first)
  ret i32 %second
}

define i32 @catches(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %first.i = invoke i32 @may_throw(i32 %x)
          to label %done.i.edge unwind label %cleanup.i

cleanup.i:
  %exception.i = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  invoke void @release()
          to label %done unwind label %handler

done.i.edge:
  %second.i = invoke i32 @may_throw(i32 %first.i)
          to label %done unwind label %handler

handler:
  %exception = landingpad { ptr, i32 }
          catch ptr null
  br label %done

done:
  %result.slot.0 = phi i32 [ %second.i, %done.i.edge ], [ -1, %handler ], [ -1, %cleanup.i ]
  ret i32 %result.slot.0
}
