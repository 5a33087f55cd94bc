/* QEMU's mps2-an386. Above the stack, the host keeps the buffers that it passes to the monitor. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}

ENTRY(reset)
stack_top = ORIGIN(ram) + LENGTH(ram);

SECTIONS {
  .text : { KEEP(*(.vectors)) KEEP(*(.parts)) *(.text .text.*) *(.rodata .rodata.*) } > flash
  .bss : { zeroed_begin = .; *(.bss .bss.*) zeroed_end = .; } > ram
  .data : { *(.data .data.* .init_array) } > ram
  /DISCARD/ : { *(.ARM.exidx*) }
}

ASSERT(SIZEOF(.data) == 0, "the start-up code only zeroes: make every other static object constant")
