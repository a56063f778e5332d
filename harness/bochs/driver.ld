/* One flat section, so that zeroed data is on the disk too and the input can follow it. */
SECTIONS {
    . = 0xa00200; /* CODE in machine.h */
    .text . : { *(.entry) *(.text*) *(.rodata*) *(.got*) *(.data*) *(.bss*) *(COMMON) }
    /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}
