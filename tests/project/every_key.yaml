# Reaches every kind of mapping that the reader knows.
version: 1
primes:
  small:
    modulus: 2^31 - 1
    extension: 2
    layouts: {c64: 31, c32: 2x16, avx2: [16, 15], sse2: "16, 15", neon: 2x15.5}
    strategies:
      c64: {reduction: fold, multiply: karatsuba, split: 1, depth: 1, fold: after, order: 7}
      c32: {reduction: montgomery, block: 1, carry: serial}
      avx2:
curves:
  line:
    model: kummer
    prime: small
    a2: 5
    b2: -3
    base: 2
    scalars: {multiple: 4, top: 9, free: 3 * 3}
    schedules: {avx2: 4-way}
  curve:
    model: montgomery
    prime: p25519
    A: 0x76d06
    base: 9
    scalars: {multiple: 8, top: 251, free: 251}
    cofactor: 8
tuned:
  line:
    c64:
      processor: A test
      ladder: {layout: 2x16, strategy: {carry: serial}, schedule: sequential}
