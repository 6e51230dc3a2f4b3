// Written as people write it: operations over several lines, and names used again in sibling regions.
#next = affine_map<(d0) -> (d0 + 1)>
#each = affine_map<(d0) -> (d0)>
#late = affine_set<(d0) : (d0 - 2 >= 0)>
!row = memref<?xf32>

memref.global constant @weights : memref<2xi32> = dense<[1, 2]>
func.func private @report(f32)

func.func @positives(%row: !row,
                     %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %total = scf.for %i = %c0 to %n step %c1
      iter_args(%sum = %zero) -> (f32) {
    %x = memref.load %row[%i] : !row
    %counts = arith.cmpf ogt, %x, %zero : f32
    %more = scf.if %counts -> (f32) {
      %y = arith.addf %sum, %x : f32
      scf.yield %y : f32
    } else {
      func.call @report(%x) : (f32) -> ()
      %y = arith.subf %sum, %x : f32
      scf.yield %y : f32
    }
    memref.store %more, %row[%i] : !row
    scf.yield %more : f32
  }
  return %total : f32
}

func.func @gcd(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %last:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi ne, %y, %zero : i32
    scf.condition(%goes_on) %x, %y : i32, i32
  } do {
  ^body(%x: i32, %y: i32):
    %rest = arith.remui %x, %y : i32
    scf.yield %y, %rest : i32, i32
  }
  return %last#0 : i32
}

func.func @choose(%which: index, %x: f32, %row: !row) {
  scf.index_switch %which
  case 2 {
    func.call @report(%x) : (f32) -> ()
    scf.yield
  }
  case 7 { scf.yield }
  default {
    memref.store %x, %row[%which] : !row
  }
  return
}

func.func @spread(%row: !row, %n: index, %x: f32, %flag: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%x) -> f32 {
    %y = memref.load %row[%i] : !row
    scf.reduce(%y : f32) {
    ^bb0(%left: f32, %right: f32):
      %both = arith.addf %left, %right : f32
      scf.reduce.return %both : f32
    }
  }
  scf.forall (%i) in (%n) { memref.store %sum, %row[%i] : !row }
  %picked = scf.execute_region -> f32 {
    cf.cond_br %flag, ^early, ^late(%x : f32)
  ^early:
    scf.yield %sum : f32
  ^late(%y: f32):
    scf.yield %y : f32
  }
  return %picked : f32
}

func.func @shift(%row: !row, %n: index, %x: f32) {
  affine.for %i = 0 to #next(%n) {
    affine.if #late(%i) {
      affine.store %x, %row[%i] : !row
    }
  }
  return
}

func.func @layer(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %product = linalg.generic
      {indexing_maps = [#each, #each, #each],
       iterator_types = ["parallel"]}
      ins(%a, %b : tensor<8xf32>, tensor<8xf32>)
      outs(%empty : tensor<8xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %z = arith.mulf %x, %y : f32
    linalg.yield %z : f32
  } -> tensor<8xf32>
  %sum = arith.addf %product, %a : tensor<8xf32>
  %same = arith.addf %product, %a : tensor<8xf32>
  %difference = arith.subf %sum, %same
      : tensor<8xf32>
  return %difference : tensor<8xf32>
}
