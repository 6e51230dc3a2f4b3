; passes: default,reg2mem
; llvm: 14

%Pair = type { i32, [3 x i32] }

define i32 @first(%Pair* %from, %Pair* %to, i1 %c) {
entry:
  %copy = alloca %Pair
  %copy.bytes = bitcast %Pair* %copy to i8*
  %from.bytes = bitcast %Pair* %from to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %copy.bytes, i8* %from.bytes, i64 16, i1 false)
  %head = getelementptr %Pair, %Pair* %copy, i32 0, i32 0
  %value = load i32, i32* %head
  br i1 %c, label %give, label %done

give:
  %to.bytes = bitcast %Pair* %to to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to.bytes, i8* %copy.bytes, i64 16, i1 false)
  br label %done

done:
  ret i32 %value
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
