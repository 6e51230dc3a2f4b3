// Dialects that mlir-opt does not have, and bodies that are no functions.
hw.module @counter(in %clock : !seq.clock, out count : i8) {
  %one = hw.constant 1 : i8
  %count = seq.compreg %next, %clock : i8
  %next = comb.add %count, %one : i8
  hw.output %count : i8
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %loops = get_parent_op %root : (!transform.any_op) -> !transform.any_op
  print %loops : !transform.any_op
  yield
}

// -----

#layout = #acme.layout<{order = [1, 0]}>
acme.kernel @sum(%in: tensor<4xf32, #layout>) attributes {acme.fast} {
  %total = acme.reduce(%in) across [0] : tensor<4xf32, #layout>
    reducer(%a: f32, %b: f32) {
    %c = acme.add %a, %b {acme.exact} : f32
    acme.yield %c : f32
  }
  "acme.jump"(%total)[^done] : (f32) -> ()
^done:
  acme.return
}

// -----

%n = arith.constant 4 : index
scf.for %i = %first to %n step %n {
  acme.tick %i
}
