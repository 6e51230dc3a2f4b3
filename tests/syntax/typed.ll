; llvm: 14
; Typed pointers, debug intrinsics, and the constant expressions that later versions dropped.

%List = type { i32, %List* }

@list = global %List { i32 1, %List* @list }
@scaled = global i64 mul (i64 ptrtoint (%List* @list to i64), i64 3)

declare void @llvm.dbg.declare(metadata, metadata, metadata)

define i32 @walk(%List* %from, i32 (i8 addrspace(2)*, ...)* %visit) argmemonly !dbg !3 {
  %at = alloca %List*
  call void @llvm.dbg.declare(metadata %List** %at, metadata !5, metadata !DIExpression()), !dbg !6
  store %List* %from, %List** %at
  %node = load %List*, %List** %at
  %field = getelementptr %List, %List* %node, i64 0, i32 0
  %value = load i32, i32* %field
  %seen = call i32 (i8 addrspace(2)*, ...) %visit(i8 addrspace(2)* null, i32 %value), !dbg !6
  %sum = add i32 %seen, select (i1 icmp ult (i64* @scaled, i64* inttoptr (i64 64 to i64*)), i32 1, i32 2)
  ret i32 %sum
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "walk.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "walk", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "at", scope: !3)
!6 = !DILocation(line: 2, column: 3, scope: !3)
