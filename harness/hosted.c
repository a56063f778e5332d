/* Runs a driver under an operating system: program INPUT_SIZE OUTPUT_SIZE <input >output */
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"

static uint8_t *zeros(size_t size) {
    size_t padded = (size / 64 + 1) * 64;
    uint8_t *buffer = aligned_alloc(64, padded);
    if (!buffer) {
        perror("aligned_alloc");
        exit(EXIT_FAILURE);
    }
    return memset(buffer, 0, padded);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s INPUT_SIZE OUTPUT_SIZE\n", argv[0]);
        return EXIT_FAILURE;
    }
    size_t input_size = strtoul(argv[1], NULL, 10), output_size = strtoul(argv[2], NULL, 10);
    uint8_t *in = zeros(input_size), *out = zeros(output_size);

    int ok = fread(in, 1, input_size, stdin) == input_size;
    if (ok) {
        run(in, input_size, out);
        ok = fwrite(out, 1, output_size, stdout) == output_size;
    }
    free(in);
    free(out);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
