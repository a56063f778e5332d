/* Stands in for the BIOS: enters long mode, enables AVX-512, loads the disk and jumps to it.
 * There is no interrupt table, so any exception becomes a triple fault, which stops Bochs. */
#include "machine.h"

#define ROM_SEGMENT 0xf000
#define ROM_BASE 0xf0000
#define PRESENT_WRITABLE 0x03
#define IS_LARGE 0x80
#define EFER 0xc0000080
#define CODE_SELECTOR 8

.macro out_byte port, value
    mov $\port, %dx
    mov \value, %al
    out %al, %dx
.endm

    .text
    .code16
start:
    cli
    cld
    xor %ax, %ax
    mov %ax, %ds
    mov %ax, %es

    /* Clear three page tables, and map the first gigabyte to itself. */
    mov $PAGE_MAP, %di
    mov $3 * 4096 / 2, %cx
    rep stosw
    movl $PAGE_POINTERS + PRESENT_WRITABLE, PAGE_MAP
    movl $PAGE_DIRECTORY + PRESENT_WRITABLE, PAGE_POINTERS
    mov $PAGE_DIRECTORY, %di
    mov $IS_LARGE + PRESENT_WRITABLE, %eax
    mov $512, %cx
map_page:
    mov %eax, (%di)
    add $LARGE_PAGE, %eax
    add $8, %di
    loop map_page

    lgdtl %cs:descriptor_pointer - start
    mov $0x40620, %eax              /* OSXSAVE, OSXMMEXCPT, OSFXSR, PAE */
    mov %eax, %cr4
    mov $PAGE_MAP, %eax
    mov %eax, %cr3
    mov $EFER, %ecx
    rdmsr
    or $0x100, %eax                 /* long mode */
    wrmsr
    mov $0x80000033, %eax           /* paging, floating point, protection */
    mov %eax, %cr0
    ljmpl $CODE_SELECTOR, $ROM_BASE + long_mode - start

    .code64
long_mode:
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xe7, %eax                 /* the state of x87, SSE, AVX and AVX-512 */
    xsetbv

    /* ebx counts sectors. The first word of the first sector says how many to load. */
    xor %ebx, %ebx
    mov $IMAGE, %edi
read_sector:
    out_byte ATA_DRIVE, $ATA_MASTER_LBA
    out_byte ATA_COUNT, $1
    out_byte ATA_SECTOR_LOW, %bl
    out_byte ATA_SECTOR_MIDDLE, %bh
    mov %ebx, %ecx
    shr $16, %ecx
    out_byte ATA_SECTOR_HIGH, %cl
    out_byte ATA_COMMAND, $ATA_READ
wait_for_data:
    in %dx, %al
    and $ATA_BUSY + ATA_WANTS_DATA, %al
    cmp $ATA_WANTS_DATA, %al
    jne wait_for_data
    mov $ATA_DATA, %dx
    mov $SECTOR / 4, %ecx
    rep insl
    inc %ebx
    cmp IMAGE, %ebx
    jb read_sector

    mov $CODE, %eax
    jmp *%rax

    .balign 8
descriptors:
    .quad 0
    .quad 0x00209b0000000000        /* 64-bit code */
descriptor_pointer:
    .word descriptor_pointer - descriptors - 1
    .long ROM_BASE + descriptors - start

    /* The processor starts here, 16 bytes before the end of the ROM. */
    .org 0xfff0
    .code16
    ljmp $ROM_SEGMENT, $0
    .org 0x10000

    .section .note.GNU-stack, "", @progbits
