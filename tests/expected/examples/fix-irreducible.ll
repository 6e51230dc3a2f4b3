; fix-irreducible: applied: one cycle is entered both at %ping and at %pong
; fix-irreducible: applied: values that no longer dominate their uses get phis

define i32 @ping_pong(i32 %n, i1 %serve) {
entry:
  br i1 %serve, label %header, label %pong.edge

header:
  %header.target = phi i1 [ false, %entry ], [ false, %pong ], [ true, %pong.edge ], [ true, %ping ]
  %a.0 = phi i32 [ %n, %entry ], [ %halved, %pong ], [ %n, %pong.edge ], [ %less, %ping ]
  br i1 %header.target, label %pong, label %ping

ping:
  %a = phi i32 [ %a.0, %header ]
  %less = sub i32 %a, 1
  %over = icmp slt i32 %less, 1
  br i1 %over, label %done, label %header

pong.edge:
  br label %header

pong:
  %b = phi i32 [ %a.0, %header ]
  %halved = ashr i32 %b, 1
  br label %header

done:
  ret i32 %less
}
