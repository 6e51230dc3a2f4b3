# Written as people write it.
	.globl	length
length:
	li	a1, 0
1:	lbu	t0, 0(a0)
	beqz	t0, 1f
	addi	a0, a0, 1; addi a1, a1, 1
	j	1b
1:	bgez	a1, done
	li	a1, 0
done:
	mv	a0, a1
	jr	ra
