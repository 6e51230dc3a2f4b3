; passes: inline,jump-threading,break-crit-edges,reg2mem,mem2reg,simplifycfg

declare i32 @may_throw(i32)
declare void @release()
declare i32 @__gxx_personality_v0(...)

define internal i32 @guarded(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i32 @may_throw(i32 %x) to label %done unwind label %cleanup

cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  call void @release()
  resume { ptr, i32 } %exception

done:
  %second = call i32 @may_throw(i32 %first)
  ret i32 %second
}

define i32 @catches(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %value = invoke i32 @guarded(i32 %x) to label %done unwind label %handler

handler:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %done

done:
  %result = phi i32 [ %value, %entry ], [ -1, %handler ]
  ret i32 %result
}
