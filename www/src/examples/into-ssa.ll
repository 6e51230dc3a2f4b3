; A C front end keeps variables in memory:
;
;   int steps = 0;
;   for (; n != 1; steps++)
;     n = n & 1 ? 3 * n + 1 : n >> 1;
;   return steps;

define i32 @collatz(i32 %start) {
entry:
  %n = alloca i32
  %steps = alloca i32
  store i32 %start, ptr %n
  store i32 0, ptr %steps
  br label %test

test:
  %now = load i32, ptr %n
  %again = icmp ne i32 %now, 1
  br i1 %again, label %parity, label %done

parity:
  %is.odd = trunc i32 %now to i1
  br i1 %is.odd, label %odd, label %even

odd:
  %triple = mul i32 %now, 3
  %up = add i32 %triple, 1
  store i32 %up, ptr %n
  br label %count

even:
  %half = lshr i32 %now, 1
  store i32 %half, ptr %n
  br label %count

count:
  %old = load i32, ptr %steps
  %new = add i32 %old, 1
  store i32 %new, ptr %steps
  br label %test

done:
  %result = load i32, ptr %steps
  ret i32 %result
}
