"""The test vectors of RFC 7748, sections 5.2 and 6."""

from dataclasses import dataclass

_hex = bytes.fromhex


@dataclass(frozen=True)
class Multiplication:
    scalar: bytes
    point: bytes
    result: bytes


@dataclass(frozen=True)
class KeyPair:
    private: bytes
    public: bytes


@dataclass(frozen=True)
class Vectors:
    base: bytes
    multiplications: tuple[Multiplication, ...]
    iterated: dict[int, bytes]  # k after so many rounds of k, u = k * u, k, from the base
    alice: KeyPair
    bob: KeyPair
    shared: bytes


VECTORS = {
    "curve25519": Vectors(
        base=(9).to_bytes(32, "little"),
        multiplications=(
            Multiplication(
                _hex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"),
                _hex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"),
                _hex("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"),
            ),
            Multiplication(
                _hex("4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d"),
                _hex("e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493"),
                _hex("95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957"),
            ),
        ),
        iterated={
            1: _hex("422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
            1000: _hex("684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"),
        },
        alice=KeyPair(
            _hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"),
            _hex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"),
        ),
        bob=KeyPair(
            _hex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"),
            _hex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"),
        ),
        shared=_hex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"),
    ),
    "curve448": Vectors(
        base=(5).to_bytes(56, "little"),
        multiplications=(
            Multiplication(
                _hex(
                    "3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121"
                    "700a779c984c24f8cdd78fbff44943eba368f54b29259a4f1c600ad3"
                ),
                _hex(
                    "06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9"
                    "814dc031ddbdc38c19c6da2583fa5429db94ada18aa7a7fb4ef8a086"
                ),
                _hex(
                    "ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239f"
                    "e14fbaadeb445fc66a01b0779d98223961111e21766282f73dd96b6f"
                ),
            ),
            Multiplication(
                _hex(
                    "203d494428b8399352665ddca42f9de8fef600908e0d461cb021f8c5"
                    "38345dd77c3e4806e25f46d3315c44e0a5b4371282dd2c8d5be3095f"
                ),
                _hex(
                    "0fbcc2f993cd56d3305b0b7d9e55d4c1a8fb5dbb52f8e9a1e9b6201b"
                    "165d015894e56c4d3570bee52fe205e28a78b91cdfbde71ce8d157db"
                ),
                _hex(
                    "884a02576239ff7a2f2f63b2db6a9ff37047ac13568e1e30fe63c4a7"
                    "ad1b3ee3a5700df34321d62077e63633c575c1c954514e99da7c179d"
                ),
            ),
        ),
        iterated={
            1: _hex(
                "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a"
                "4d23a8cd0db897086239492caf350b51f833868b9bc2b3bca9cf4113"
            ),
            1000: _hex(
                "aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4"
                "af6c67cf10d087202db88286e2b79fceea3ec353ef54faa26e219f38"
            ),
        },
        alice=KeyPair(
            _hex(
                "9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28d"
                "d9c9baf574a9419744897391006382a6f127ab1d9ac2d8c0a598726b"
            ),
            _hex(
                "9b08f7cc31b7e3e67d22d5aea121074a273bd2b83de09c63faa73d2c"
                "22c5d9bbc836647241d953d40c5b12da88120d53177f80e532c41fa0"
            ),
        ),
        bob=KeyPair(
            _hex(
                "1c306a7ac2a0e2e0990b294470cba339e6453772b075811d8fad0d1d"
                "6927c120bb5ee8972b0d3e21374c9c921b09d1b0366f10b65173992d"
            ),
            _hex(
                "3eb7a829b0cd20f5bcfc0b599b6feccf6da4627107bdb0d4f345b430"
                "27d8b972fc3e34fb4232a13ca706dcb57aec3dae07bdc1c67bf33609"
            ),
        ),
        shared=_hex(
            "07fff4181ac6cc95ec1c16a94a0f74d12da232ce40a77552281d282b"
            "b60c0b56fd2464c335543936521c24403085d59a449a5037514a879d"
        ),
    ),
}
