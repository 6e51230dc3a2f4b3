.LC0:
        .string "odd; # not a comment"
count(int, char const*):
        xor     eax, eax
        cmp     edi, 2
        ja      .L2
        mov     edi, edi
        jmp     [QWORD PTR .L4[0+rdi*8]]
.L4:
        .quad   .L3
        .quad   .L5
        .quad   .L7
.L3:
        add     eax, 3
        dec     edi
        jne     .L3
.L2:
        ret
.L5:
        mov     edi, OFFSET FLAT:.LC0
        jmp     say(char const*, int)
count(int, char const*) [clone .cold]:
.L7:
        push    rax
        call    abort
square(int):                             # @square(int)
        imul    edi, edi
        mov     eax, edi
        ret
