;; Exceptions in both forms, typed references, vectors and several results.
(module
  (type $pair (struct (field $left (mut i32)) (field $right (ref null $pair))))
  (import "env" "risky" (func $risky (result i32)))
  (tag $oops (param i32))
  (func $legacy (result i32)
    (try $outer (result i32)
      (do (try (result i32) (do (call $risky)) (delegate $outer)))
      (catch $oops (i32.add (pop i32) (i32.const 1)))
      (catch_all (rethrow $outer))))
  (func $table (result i32)
    (block $caught (result i32)
      (try_table (catch $oops $caught) (throw $oops (call $risky)))
      (unreachable)))
  (func $length (param $list (ref null $pair)) (result i32)
    (local $count i32)
    (block $end
      (loop $next
        (local.set $list (struct.get $pair $right (br_on_null $end (local.get $list))))
        (local.set $count (i32.add (local.get $count) (i32.const 1)))
        (br $next)))
    (local.get $count))
  (func $both (param $lanes v128) (result i32 v128)
    ;;@ both.c:4:9
    (i8x16.extract_lane_s 3 (local.get $lanes))
    (i32x4.add (local.get $lanes) (v128.const i16x8 1 0 2 0 3 0 4 0))))
