/* Runs a driver with no operating system, and writes its output to the disk. */
#include "driver.h"
#include "machine.h"

/* Offsets count bytes from the start of the disk. */
struct header {
    uint32_t sectors_to_load;
    uint32_t input_at, input_size;
    uint32_t output_at, output_size;
    uint32_t finished;
};

static void out_byte(uint16_t port, uint8_t value) {
    __asm__ volatile("outb %0, %1" : : "a"(value), "d"(port));
}

static void wait_for_disk(uint8_t state) {
    uint8_t status;
    do {
        __asm__ volatile("inb %1, %0" : "=a"(status) : "d"((uint16_t)ATA_STATUS));
    } while ((status & (ATA_BUSY | ATA_WANTS_DATA)) != state);
}

static void save_sector(const uint8_t *image, uint32_t sector) {
    out_byte(ATA_DRIVE, ATA_MASTER_LBA);
    out_byte(ATA_COUNT, 1);
    out_byte(ATA_SECTOR_LOW, (uint8_t)sector);
    out_byte(ATA_SECTOR_MIDDLE, (uint8_t)(sector >> 8));
    out_byte(ATA_SECTOR_HIGH, (uint8_t)(sector >> 16));
    out_byte(ATA_COMMAND, ATA_WRITE);
    wait_for_disk(ATA_WANTS_DATA);

    const uint8_t *from = image + sector * SECTOR;
    size_t words = SECTOR / 4;
    __asm__ volatile("rep outsl" : "+S"(from), "+c"(words) : "d"((uint16_t)ATA_DATA) : "memory");
    wait_for_disk(0);
}

void harness_main(void) {
    uint8_t *image = (uint8_t *)IMAGE;
    struct header *header = (struct header *)IMAGE;

    memset(image + header->output_at, 0, header->output_size);
    run(image + header->input_at, header->input_size, image + header->output_at);

    for (uint32_t done = 0; done < header->output_size; done += SECTOR)
        save_sector(image, (header->output_at + done) / SECTOR);
    header->finished = 1;
    save_sector(image, 0);
}
