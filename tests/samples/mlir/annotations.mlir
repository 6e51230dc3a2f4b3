// Attributes that the printer abbreviates where it does not give them an alias.
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#root = #llvm.tbaa_root<id = "C">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
#unroll = #llvm.loop_unroll<count = 4 : i32>
#loop = #llvm.loop_annotation<unroll = #unroll, mustProgress = true>
llvm.func @spin(%p: !llvm.ptr) {
  llvm.br ^again
^again:
  %busy = llvm.load %p {alias_scopes = [#scope], tbaa = [#tag]} : !llvm.ptr -> i1
  llvm.cond_br %busy, ^again, ^free {loop_annotation = #loop}
^free:
  llvm.return
}
