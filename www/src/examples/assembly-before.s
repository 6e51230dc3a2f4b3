	.file	"sum.c"
	.intel_syntax noprefix
	.text
	.globl	sum_positive
	.type	sum_positive, @function
sum_positive:
	test	esi, esi
	jle	.L5
	mov	rax, rdi
	movsx	rsi, esi
	lea	rdi, [rdi+rsi*4]
	mov	edx, 0
.L4:
	mov	ecx, DWORD PTR [rax]
	lea	esi, [rdx+rcx]
	test	ecx, ecx
	cmovg	edx, esi
	add	rax, 4
	cmp	rax, rdi
	jne	.L4
.L1:
	mov	eax, edx
	ret
.L5:
	mov	edx, 0
	jmp	.L1
	.size	sum_positive, .-sum_positive
	.section	.note.GNU-stack,"",@progbits
