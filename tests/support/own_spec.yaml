# Fields and curves that the catalogue has nothing like. They are small to be quick, and none is safe.
primes:
  own_p31: {modulus: 2^31 - 1}
  own_p61: {modulus: 2^61 - 1}
  own_p96: {modulus: 2^96 - 17}
  own_fermat: {modulus: 65537, extension: 2}
  own_3_mod_4: {modulus: 2^89 - 1, extension: 2}
  own_5_mod_8: {modulus: 2^64 - 59, extension: 2}
  own_1_mod_8: {modulus: 2^64 - 2^32 + 1, extension: 2}
  own_general: {modulus: 0xb504f333f9de6484597d961, extension: 2}

curves:
  own_montgomery:
    {model: montgomery, prime: own_p96, A: 486662, base: 9, scalars: {multiple: 8, top: 40, free: 40}}
  own_kummer:
    {model: kummer, prime: own_p96, a2: 81, b2: 20, base: 64, scalars: {multiple: 4, top: 41, free: 41}}
  own_large_a:
    model: montgomery
    prime: own_p96
    A: 0x9e3779b97f4a7c15f39cc061
    base: -5
    scalars: {multiple: 4, top: 93, free: 93}
  own_montgomery_form:
    {model: montgomery, prime: own_general, A: 6, base: 3, scalars: {multiple: 4, top: 61, free: 61}}
  own_kummer_in_montgomery_form:
    {model: kummer, prime: own_general, a2: 9, b2: 4, base: 7, scalars: {multiple: 2, top: 30, free: 9}}
  own_a2_below_b2:
    {model: kummer, prime: own_p61, a2: 20, b2: 81, base: 11, scalars: {multiple: 12, top: 55, free: 50}}
  own_large_kummer:
    model: kummer
    prime: own_p96
    a2: 0x6a09e667f3bcc908b2fb1366
    b2: 0xbb67ae8584caa73b25742d70
    base: 0x3c6ef372fe94f82be73980c0
    scalars: {multiple: 4, top: 62, free: 62}
  # Its scalars are longer than its points, so a batch in place must run the other way.
  own_odd_multiple:
    {model: montgomery, prime: own_p31, A: -3, base: 2, scalars: {multiple: 263, top: 56, free: 56}}
  own_one_bit:
    {model: montgomery, prime: own_p31, A: 0, base: 2, scalars: {multiple: 1, top: 0, free: 0}}
  own_one_free_bit:
    {model: kummer, prime: own_p31, a2: 5, b2: 3, base: 2, scalars: {multiple: 1, top: 1, free: 1}}
  # The smallest scalar fits two bytes, and the largest needs three.
  own_uneven_lengths:
    {model: kummer, prime: own_p61, a2: 7, b2: 2, base: 3, scalars: {multiple: 3, top: 14, free: 14}}
