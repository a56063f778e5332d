primes:
  p107:
    modulus: 2^107 - 1
