# Small enough to compile many times. The curves are of no use for cryptography.
primes:
  small_field:
    modulus: 2^89 - 36085
    extension: 2
  dense_field:  # takes Montgomery form
    modulus: 174449211009120179071170527
curves:
  small_curve:  # supersingular, so its order is known and it gets a table
    model: montgomery
    prime: small_field
    A: 6
    base: 14
    scalars: {multiple: 4, top: 86, free: 86}
    order: 154742504910672534362381507
    cofactor: 4
  small_line:  # the odd multiple needs a multiplication in the clamp, and a last swap
    model: kummer
    prime: small_field
    a2: 838
    b2: 831
    base: 10
    scalars: {multiple: 3, top: 84, free: 84}
