; sroa: applied: %copy is accessed as 2 separate pieces
; sroa: applied: %copy.at0 is only loaded and stored, so it needs no memory
; sroa: declined: %copy.at4 stays in memory: it is only copied, as a whole
; early-cse: applied: %5 repeats %2
; instcombine: applied: %1: two casts are one
; instcombine: applied: %4: two casts are one
; reg2mem: applied: %copy.at0.copy is used in another block
; reg2mem: applied: %2 is used in another block

%Pair = type { i32, [3 x i32] }

define i32 @first(%Pair* %from, %Pair* %to, i1 %c) {
entry:
  %0 = alloca i8*, align 8
  %copy.at0.copy.slot = alloca i32, align 4
  %copy.at4 = alloca [12 x i8], align 4
  %from.bytes = bitcast %Pair* %from to i8*
  %1 = bitcast %Pair* %from to i32*
  %copy.at0.copy = load i32, i32* %1, align 1
  store i32 %copy.at0.copy, i32* %copy.at0.copy.slot, align 4
  %2 = bitcast [12 x i8]* %copy.at4 to i8*
  store i8* %2, i8** %0, align 8
  %3 = getelementptr inbounds i8, i8* %from.bytes, i64 4
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %2, i8* align 1 %3, i64 12, i1 false)
  br i1 %c, label %give, label %done

give:
  %to.bytes = bitcast %Pair* %to to i8*
  %4 = bitcast %Pair* %to to i32*
  %copy.at0.copy.reload.0 = load i32, i32* %copy.at0.copy.slot, align 4
  store i32 %copy.at0.copy.reload.0, i32* %4, align 1
  %5 = getelementptr inbounds i8, i8* %to.bytes, i64 4
  %6 = load i8*, i8** %0, align 8
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 1 %5, i8* align 4 %6, i64 12, i1 false)
  br label %done

done:
  %copy.at0.copy.reload = load i32, i32* %copy.at0.copy.slot, align 4
  ret i32 %copy.at0.copy.reload
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
