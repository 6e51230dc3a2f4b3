// Three functions of one name, of which canonicalize changes only the last.
module attributes {gpu.container_module} {
  func.func private @unused(i32)
  func.func @step(%x: i32) -> i32 {
    return %x : i32
  }
  module @left {
    func.func @step(%x: i64, %y: i64) -> i64 {
      %z = arith.muli %x, %y : i64
      return %z : i64
    }
  }
  module @right {
    func.func @step(%x: f32, %n: i8) -> (f32, i8) {
      %zero = arith.constant 0 : i8
      %same = arith.addi %n, %zero : i8
      %y = arith.negf %x : f32
      return %y, %same : f32, i8
    }
  }
  gpu.module @device {
    gpu.func @fill(%row: memref<?xindex>) kernel {
      %i = gpu.thread_id x
      %j = gpu.thread_id x
      memref.store %i, %row[%j] : memref<?xindex>
      gpu.return
    }
  }
}
