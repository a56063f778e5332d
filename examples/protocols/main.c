/* The command line of every program here. Keys and signatures are files of raw bytes. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scheme.h"
#include "support.h"

enum { REFUSED = 1, MISUSED = 2 };

static struct {
  uint8_t secret[SCHEME_MAX_BYTES], pair[SCHEME_MAX_BYTES], shared[SCHEME_MAX_BYTES];
} keys;

static void wipe_keys(void) { wipe(&keys, sizeof keys); }

static void stop(int status, const char *subject, const char *problem) {
  fprintf(stderr, "%s: %s\n", subject, problem);
  exit(status);
}

static void read_file(uint8_t *out, size_t size, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) stop(MISUSED, path, strerror(errno));
  setbuf(file, NULL); /* so that no copy of a secret stays in a buffer */
  if (fread(out, 1, size, file) != size || fgetc(file) != EOF) {
    fprintf(stderr, "%s: expected exactly %zu bytes\n", path, size);
    exit(MISUSED);
  }
  fclose(file);
}

static uint8_t *read_message(size_t *size) {
  uint8_t *message = NULL;
  *size = 0;
  for (size_t room = 4096; !feof(stdin); room *= 2) {
    if (!(message = realloc(message, room))) stop(MISUSED, "message", "out of memory");
    *size += fread(message + *size, 1, room - *size, stdin);
    if (ferror(stdin)) stop(MISUSED, "message", strerror(errno));
  }
  return message;
}

static void write_out(const uint8_t *data, size_t size) {
  setbuf(stdout, NULL);
  if (fwrite(data, 1, size, stdout) != size) stop(MISUSED, "output", strerror(errno));
}

static void load_pair(const char *path) {
  read_file(keys.secret, SCHEME.secret_bytes, path);
  if (SCHEME.make_pair(keys.pair, keys.secret)) stop(REFUSED, path, "not a valid secret key");
}

static void sign(const char *secret_path) {
  uint8_t signature[SCHEME_MAX_BYTES];
  size_t size;
  load_pair(secret_path);
  uint8_t *message = read_message(&size);
  int status = SCHEME.sign(signature, keys.pair, message, size);
  free(message);
  if (status) stop(REFUSED, "message", "cannot be signed with this key");
  write_out(signature, SCHEME.signature_bytes);
}

static void verify(verifier *check, const char *public_path, const char *signature_path) {
  uint8_t public_key[SCHEME_MAX_BYTES], signature[SCHEME_MAX_BYTES];
  size_t size;
  read_file(public_key, SCHEME.public_bytes, public_path);
  read_file(signature, SCHEME.signature_bytes, signature_path);
  uint8_t *message = read_message(&size);
  int status = check(signature, public_key, message, size);
  free(message);
  if (status) stop(REFUSED, signature_path, "not valid for this key and message");
  puts("valid");
}

static void agree(const char *secret_path, const char *peer_path) {
  uint8_t peer[SCHEME_MAX_BYTES];
  read_file(keys.secret, SCHEME.secret_bytes, secret_path);
  read_file(peer, SCHEME.public_bytes, peer_path);
  if (SCHEME.agree(keys.shared, keys.secret, peer)) stop(REFUSED, "agree", "a key is not valid");
  write_out(keys.shared, SCHEME.shared_bytes);
}

static int usage(const char *program) {
  fprintf(stderr, "usage: %s COMMAND, where SECRET is a file of %zu random bytes\n", program,
          SCHEME.secret_bytes);
  fputs("  public SECRET > PUBLIC\n"
        "  sign SECRET < MESSAGE > SIGNATURE\n"
        "  verify PUBLIC SIGNATURE < MESSAGE\n",
        stderr);
  if (SCHEME.verify_up_to_sign) fputs("  verify-up-to-sign PUBLIC SIGNATURE < MESSAGE\n", stderr);
  if (SCHEME.agree) fputs("  agree SECRET PUBLIC > SHARED\n", stderr);
  return MISUSED;
}

int main(int argc, char **argv) {
  if (!SCHEME.supported()) stop(MISUSED, argv[0], "built for a target that this processor lacks");
  atexit(wipe_keys);
  if (argc == 3 && !strcmp(argv[1], "public")) {
    load_pair(argv[2]);
    write_out(keys.pair + SCHEME.secret_bytes, SCHEME.public_bytes);
  } else if (argc == 3 && !strcmp(argv[1], "sign")) {
    sign(argv[2]);
  } else if (argc == 4 && !strcmp(argv[1], "verify")) {
    verify(SCHEME.verify, argv[2], argv[3]);
  } else if (argc == 4 && !strcmp(argv[1], "verify-up-to-sign") && SCHEME.verify_up_to_sign) {
    verify(SCHEME.verify_up_to_sign, argv[2], argv[3]);
  } else if (argc == 4 && !strcmp(argv[1], "agree") && SCHEME.agree) {
    agree(argv[2], argv[3]);
  } else {
    return usage(argv[0]);
  }
  return 0;
}
