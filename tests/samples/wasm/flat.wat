(module
  (type (;0;) (func (param i32)))
  (type (;1;) (func (param i32) (result i32)))
  (import "env" "show" (func (;0;) (type 0)))
  (table (;0;) 2 (ref null func))
  (memory (;0;) 1)
  (global (;0;) (mut i32) i32.const 0)
  (export "sum" (func 2))
  (export "memory" (memory 0))
  (elem (;0;) (offset i32.const 0) func 2 1)
  (func (;1;) (type 1) (param i32) (result i32)
    block
      block
        block
          local.get 0
          br_table 0 (;@3;) 1 (;@2;) 2 (;@1;)
        end
        i32.const 7
        return
      end
      local.get 0
      call 0
    end
    local.get 0
    i32.const 9
    i32.gt_s
    if (result i32)
      local.get 0
      i32.const 0
      call_indirect 0 (type 1)
    else
      local.get 0
      return_call 2
    end)
  (func (;2;) (type 1) (param i32) (result i32)
    (local i32 f64)
    f64.const 0x1.8p+0 (;=1.5;)
    local.set 2
    block
      loop
        local.get 0
        i32.eqz
        br_if 1
        local.get 1
        local.get 0
        i32.load offset=16 align=4
        i32.add
        local.set 1
        local.get 0
        i32.const -1
        i32.add
        local.set 0
        br 0
      end
    end
    i32.const 1
    global.set 0
    local.get 1)
  (data (;0;) (i32.const 16) "hi\0a\c3\a9"))
