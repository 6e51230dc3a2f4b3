define i32 @ping_pong(i32 %n, i1 %serve) {
entry:
  br i1 %serve, label %ping, label %pong

ping:
  %a = phi i32 [ %n, %entry ], [ %halved, %pong ]
  %less = sub i32 %a, 1
  %over = icmp slt i32 %less, 1
  br i1 %over, label %done, label %pong

pong:
  %b = phi i32 [ %n, %entry ], [ %less, %ping ]
  %halved = ashr i32 %b, 1
  br label %ping

done:
  ret i32 %less
}
