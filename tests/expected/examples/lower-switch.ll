; lower-switch: applied: a search among 3 runs of cases replaces the switch

define i32 @days(i32 %month) {
entry:
  %below.0 = icmp slt i32 %month, 4
  br i1 %below.0, label %switch.leaf, label %switch.node

switch.leaf:
  %case = icmp eq i32 %month, 2
  br i1 %case, label %february, label %long

switch.node:
  %below = icmp slt i32 %month, 6
  br i1 %below, label %switch.leaf.0, label %switch.leaf.1

switch.leaf.0:
  %case.0 = icmp eq i32 %month, 4
  br i1 %case.0, label %short, label %long

switch.leaf.1:
  %case.1 = icmp eq i32 %month, 6
  br i1 %case.1, label %short, label %long

february:
  ret i32 28

short:
  ret i32 30

long:
  ret i32 31
}
