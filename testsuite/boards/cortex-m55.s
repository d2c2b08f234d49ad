@ Moves the stack and the heap's limit to DDR memory. QEMU tells newlib's start-up code of only the
@ board's 512 KiB of tightly coupled memory. This replaces a weak routine of that code.

	.syntax unified
	.thumb

	.text
	.global _stack_init
	.thumb_func
_stack_init:
	ldr r0, =0x62000000
	mov sp, r0
	ldr r1, =__heap_limit
	str r0, [r1]
	bx lr
