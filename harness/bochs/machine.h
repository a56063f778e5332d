/* The emulated PC, for C and assembly alike.
 *
 * Memory:  0 to 2 MB   page tables and ROM; unmapped once the driver starts, so that a null
 *                      pointer or a stack overflow is a crash
 *          2 to 10 MB  the stack
 *          from 10 MB  an image of the disk
 *
 * Disk:    a header of one sector (see bare.c), then code, input and output, each starting a sector
 */
#ifndef HARNESS_MACHINE_H
#define HARNESS_MACHINE_H

#define PAGE_MAP 0x1000
#define PAGE_POINTERS 0x2000
#define PAGE_DIRECTORY 0x3000
#define LARGE_PAGE 0x200000

#define SECTOR 512
#define IMAGE 0xa00000
#define STACK_TOP IMAGE
#define CODE (IMAGE + SECTOR) /* driver.ld repeats this */

/* The first ATA channel, in programmed I/O. */
#define ATA_DATA 0x1f0
#define ATA_COUNT 0x1f2
#define ATA_SECTOR_LOW 0x1f3
#define ATA_SECTOR_MIDDLE 0x1f4
#define ATA_SECTOR_HIGH 0x1f5
#define ATA_DRIVE 0x1f6
#define ATA_COMMAND 0x1f7
#define ATA_STATUS 0x1f7

#define ATA_MASTER_LBA 0xe0
#define ATA_READ 0x20
#define ATA_WRITE 0x30
#define ATA_BUSY 0x80
#define ATA_WANTS_DATA 0x08

#define BOCHS_SHUTDOWN 0x8900

#endif
