#inner = loc("lib.py":3:5)
"builtin.module"() ({
  "func.func"() <{function_type = (i32) -> i32, sym_name = "f"}> ({
  ^bb0(%arg0: i32 loc("main.py":9:7)):
    %0 = "arith.addi"(%arg0, %arg0) : (i32, i32) -> i32 loc(#called)
    %1 = "arith.muli"(%0, %0) : (i32, i32) -> i32 loc(fused<"cse">[unknown, "main.py":11:2 to :9])
    %2 = "arith.subi"(%1, %0) : (i32, i32) -> i32 loc("difference"("main.py":12:4))
    "func.return"(%2) : (i32) -> () loc(unknown)
  }) : () -> () loc("main.py":9:1)
}) : () -> ()
#outer = loc("main.py":10:3)
#called = loc(callsite(#inner at #outer))
