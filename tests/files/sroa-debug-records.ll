; passes: sroa

define i32 @sum(i32 %a, i32 %b) !dbg !4 {
  %point = alloca { i32, i32 }
    #dbg_declare(ptr %point, !6, !DIExpression(), !8)
  store i32 %a, ptr %point, !dbg !8
  %y = getelementptr i32, ptr %point, i64 1, !dbg !8
  store i32 %b, ptr %y, !dbg !8
  %whole = load { i32, i32 }, ptr %point, !dbg !8
  %second = extractvalue { i32, i32 } %whole, 1, !dbg !8
  ret i32 %second, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "sum", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!6 = !DILocalVariable(name: "point", scope: !4, type: !7)
!7 = !DICompositeType(tag: DW_TAG_structure_type, name: "Point", size: 64)
!8 = !DILocation(line: 1, scope: !4)
