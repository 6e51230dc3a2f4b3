	.file	"sum.c"
	.intel_syntax noprefix
	.text
	.p2align 4
	.globl	sum_positive
	.type	sum_positive, @function
sum_positive:
	test	esi, esi
	jle	.L5
	movsx	rsi, esi
	xor	eax, eax
	lea	rsi, [rdi+rsi*4]
	.p2align 4,,10
	.p2align 3
.L4:
	mov	edx, DWORD PTR [rdi]
	test	edx, edx
	lea	ecx, [rax+rdx]
	cmovg	eax, ecx
	add	rdi, 4
	cmp	rdi, rsi
	jne	.L4
	ret
	.p2align 4,,10
	.p2align 3
.L5:
	xor	eax, eax
	ret
	.size	sum_positive, .-sum_positive
	.section	.note.GNU-stack,"",@progbits
