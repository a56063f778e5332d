# Choices that `limbwright tune` measured. docs/tuning.md describes the format.
version: 1

tuned:
  curve25519:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: interleaved, order: 90}, schedule: 4-way}
      batch: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial}, schedule: sequential}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook, order: 5}, schedule: sequential}
  kl2519_81_20:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 9x28, strategy: {reduction: fold, multiply: schoolbook, fold: mixed, carry: wrap-last, small: late, swap: blend, order: 35}, schedule: 4-way}
      batch: {layout: 9x28, strategy: {reduction: fold, multiply: schoolbook, fold: mixed, carry: serial}, schedule: sequential}
      base: {layout: 9x28, strategy: {reduction: fold, multiply: schoolbook, fold: mixed, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl25519_838_831:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial, small: merged, swap: blend, order: 32}, schedule: 4-way}
      batch: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial}, schedule: sequential}
      base: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl2663_683_18:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 9x30, strategy: {reduction: fold, multiply: karatsuba, split: 5, depth: 1, fold: expand, carry: wrap-last, small: late, order: 38}, schedule: 4-way}
      batch: {layout: 10x26.6, strategy: {reduction: fold, multiply: schoolbook, fold: after, carry: serial, order: 3}, schedule: sequential}
      base: {layout: 9x30, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 5x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  p2519:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: "28,28,28,28,28,28,28,28,27", strategy: {reduction: fold, multiply: schoolbook, fold: after, carry: serial}}
  p25519:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 9x29, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial}}
  p2663:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 5x54, strategy: {reduction: fold, multiply: schoolbook, fold: before, carry: interleaved}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 9x30, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial}}
  p384:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 6x64, strategy: {reduction: fold, multiply: schoolbook}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 13x30, strategy: {reduction: fold, multiply: karatsuba, split: 7, depth: 1, fold: expand, carry: interleaved, order: 3}}
  p44417:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 7x64, strategy: {reduction: fold, multiply: schoolbook}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 15x30, strategy: {reduction: fold, multiply: karatsuba, split: 7, depth: 1, fold: expand, carry: serial, order: 5}}
  p448:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 8x56, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 16x28, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved}}
  p4523:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 16x28.25, strategy: {reduction: fold, multiply: karatsuba, split: 8, depth: 1, fold: after, carry: interleaved}}
  p480:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 8x60, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved, order: 7}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: "27,27,26,27,27,26,27,27,26,27,27,26,27,27,26,27,27,26", strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved, order: 6}}
  p50645:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: interleaved}}
  p51075:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook, order: 24}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: interleaved}}
  p521:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 9x58, strategy: {reduction: fold, multiply: three-way, fold: after, carry: interleaved, square: schoolbook, order: 10}}
    avx2_asm:
      processor: AMD EPYC
      field: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: after, carry: interleaved}}
  p751:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 12x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1}}
  p224:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1, order: 36}}
  p256:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1}}
  secp256k1:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}}
  sm2:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1}}
  poly1305:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 3x44, strategy: {reduction: fold, multiply: schoolbook, fold: before, carry: parallel, order: 6}}
  bn254:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1}}
  bls12_381:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 6x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1}}
  curve25519_order:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1, order: 25}}
  curve448_order:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 7x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1, order: 12}}
  p256_order:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 4x64, strategy: {reduction: montgomery, multiply: schoolbook, block: 1}}
  p384_order:
    adx_asm:
      processor: AMD EPYC
      field: {layout: 6x64, strategy: {reduction: fold, multiply: schoolbook}}
  m4698:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 9x28, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: wrap-last, order: 3}, schedule: 4-way}
      batch: {layout: 9x28, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial, order: 3}, schedule: sequential}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl25519_82_77:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: interleaved, small: merged, swap: blend, order: 8}, schedule: 4-way}
      batch: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial}, schedule: sequential}
      base: {layout: "29,28,28,29,28,28,29,28,28", strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 4x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl2663_260_139:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 9x30, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial, small: late, order: 23}, schedule: 4-way}
      batch: {layout: 9x30, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: serial, order: 1}, schedule: sequential}
      base: {layout: 9x30, strategy: {reduction: fold, multiply: schoolbook, fold: expand, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 5x54, strategy: {reduction: fold, multiply: schoolbook, fold: before, carry: serial, order: 5}, schedule: sequential}
  curve448:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 16x28, strategy: {reduction: fold, multiply: golden, depth: 1, carry: serial, order: 8}, schedule: 4-way}
      batch: {layout: 16x28, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved, order: 5}, schedule: sequential}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 7x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  m4058:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 16x28, strategy: {reduction: fold, multiply: karatsuba, split: 8, depth: 1, fold: expand, carry: serial, order: 15}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 7x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl44417_659_370:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 15x30, strategy: {reduction: fold, multiply: three-way, fold: expand, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
      base: {layout: 15x30, strategy: {reduction: fold, multiply: karatsuba, split: 8, depth: 1, fold: expand, carry: interleaved, small: merged, order: 4}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 7x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl448_410_103:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 16x28, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
      batch: {layout: 16x28, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved, order: 3}, schedule: sequential}
      base: {layout: 16x28, strategy: {reduction: fold, multiply: golden, depth: 1, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 7x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl4523_913_294:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 16x28.25, strategy: {reduction: fold, multiply: karatsuba, split: 8, depth: 1, fold: after, carry: interleaved, small: late, order: 5}, schedule: 4-way}
      base: {layout: 16x28.25, strategy: {reduction: fold, multiply: karatsuba, split: 8, depth: 1, fold: after, carry: interleaved, small: late, swap: blend, order: 6}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  m996558:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: serial, order: 3}, schedule: 4-way-split}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  m952902:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: serial, order: 26}, schedule: 4-way-split}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  m1504058:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: after, carry: serial, order: 13}, schedule: 2x2}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: "58,58,58,58,58,58,58,58,57", strategy: {reduction: fold, multiply: schoolbook, fold: before, carry: serial}, schedule: sequential}
  kl50645_856_181:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: interleaved, order: 3}, schedule: 4-way}
      base: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: interleaved, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl51075_1063_198:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: interleaved, order: 3}, schedule: 4-way}
      base: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: expand, carry: interleaved, small: late, swap: blend, order: 3}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 8x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
  kl521_1559_796:
    avx2_asm:
      processor: AMD EPYC
      ladder: {layout: 18x29, strategy: {reduction: fold, multiply: three-way, fold: after, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
      base: {layout: 18x29, strategy: {reduction: fold, multiply: karatsuba, split: 9, depth: 1, fold: after, carry: interleaved, small: late, swap: blend}, schedule: 4-way}
    adx_asm:
      processor: AMD EPYC
      ladder: {layout: 9x64, strategy: {reduction: fold, multiply: schoolbook}, schedule: sequential}
