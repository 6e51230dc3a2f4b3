	.text
	.globl	count
	.type	count, %function
count:
	cmp	w0, 2
	bhi	.L2
	adrp	x1, .L4
	add	x1, x1, :lo12:.L4
	ldrb	w1, [x1,w0,uxtw]
	adr	x2, .Lrtx4
	add	x1, x2, w1, sxtb #2
	br	x1
.Lrtx4:
	.section	.rodata
.L4:
	.byte	(.L3 - .Lrtx4) / 4
	.byte	(.L5 - .Lrtx4) / 4
	.byte	(.L7 - .Lrtx4) / 4
	.text
.L3:
	subs	w0, w0, #1 // once more
	b.ne	.L3
.L2:
	ret
.L5:
	b	say
.L7:
	brk	#1000
	.size	count, .-count
