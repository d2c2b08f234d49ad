@ The vector table of a Cortex-M test program. A fault ends the program with status 99.
@
@ This is assembly so that no option of a test, such as -std=c++20 or -flto, applies to it.

	.syntax unified
	.thumb

	.section .vectors, "a"
	.global vectors
vectors:
	.word 0x20004000		@ A stack, until _start asks QEMU for a larger one.
	.word reset
	.word fault			@ NMI
	.word fault			@ HardFault, to which the other faults escalate.
	.fill 11, 4, 0
	.weak systick
	.word systick

	.text
	.thumb_func
reset:	ldr r0, =0xe000ed88		@ CPACR: turns the FPU on, if there is one.
	ldr r1, =0xf << 20
	str r1, [r0]
	bl _start

	.thumb_func
fault:	movs r0, #99
	bl _exit
