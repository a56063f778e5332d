/* The ROM is its 64 KiB of text and nothing else. */
SECTIONS {
    .text 0 : { *(.text) }
    /DISCARD/ : { *(*) }
}
