;; The same module as flat.wat, with other names and other spellings.
(module
  (type $unary (func (param i32) (result i32)))
  (func $show (import "env" "show") (param i32))
  (memory (export "memory") 1)
  (table 2 funcref)
  (global $calls (mut i32) (i32.const 0))
  (elem (i32.const 0) $sum $pick)
  (data (i32.const 16) "hi\n" "\u{e9}")
  (func $sum (export "sum") (param $count i32) (result i32)
    (local $scale f64) (local $total i32)
    (local.set $scale (f64.const 1.5))
    (block $done
      (loop $again
        (br_if $done (i32.eqz (local.get $count)))
        (local.set $total (i32.add (local.get $total) (i32.load offset=0x10 (local.get $count))))
        (local.set $count (i32.add (local.get $count) (i32.const 0xffffffff)))
        (br $again)))
    (global.set $calls (i32.const 1))
    (local.get $total))
  (func $pick (type $unary)
    (block $other
      (block $one
        (block $zero (br_table $zero $one $other (local.get 0)))
        (return (i32.const 7)))
      (call $show (local.get 0)))
    (if (result i32) (i32.gt_s (local.get 0) (i32.const 9))
      (then (call_indirect (type $unary) (local.get 0) (i32.const 0)))
      (else (return_call $sum (local.get 0))))))
