; sroa: applied: %point is accessed as 2 separate pieces
; sroa: applied: %point.at0 is only loaded and stored, so it needs no memory
; sroa: applied: %point.at4 is only loaded and stored, so it needs no memory

define i32 @sum(i32 %a, i32 %b) !dbg !4 {
    #dbg_value(i32 %a, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !8)
    #dbg_value(i32 %b, !6, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !8)
  %1 = insertvalue { i32, i32 } poison, i32 %a, 0, !dbg !8
  %2 = insertvalue { i32, i32 } %1, i32 %b, 1, !dbg !8
  %second = extractvalue { i32, i32 } %2, 1, !dbg !8
  ret i32 %second, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "sum", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !9)
!6 = !DILocalVariable(name: "point", scope: !4, type: !7)
!7 = !DICompositeType(tag: DW_TAG_structure_type, name: "Point", size: 64)
!8 = !DILocation(line: 1, scope: !4)
!9 = !{}
