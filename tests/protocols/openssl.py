"""libcrypto's own signatures and key exchange, on keys in the examples' formats."""

import ctypes.util
from contextlib import ExitStack
from ctypes import CDLL, byref, c_char_p, c_long, c_size_t, c_void_p, create_string_buffer


def _der(tag, *parts):
    body = b"".join(parts)
    assert len(body) < 128
    return bytes([tag, len(body)]) + body


def _integer(data):
    value = int.from_bytes(data)
    return _der(2, value.to_bytes(value.bit_length() // 8 + 1))


_ALGORITHMS = {
    "ed25519": _der(0x30, bytes.fromhex("06032b6570")),
    "ed448": _der(0x30, bytes.fromhex("06032b6571")),
    "p384": _der(0x30, bytes.fromhex("06072a8648ce3d0201 06052b81040022")),
}


class OpenSSL(ExitStack):
    def __init__(self, name):
        super().__init__()
        self._lib = CDLL(ctypes.util.find_library("crypto"))
        self._algorithm, self._ecdsa = _ALGORITHMS[name], name == "p384"

    def _new(self, function, kind, *arguments):
        make = getattr(self._lib, function)
        make.restype = c_void_p
        pointer = c_void_p(make(*arguments))
        assert pointer, function
        self.callback(getattr(self._lib, f"{kind}_free"), pointer)
        return pointer

    def _key(self, function, der):
        return self._new(function, "EVP_PKEY", None, byref(c_char_p(der)), c_long(len(der)))

    def _secret(self, secret):
        key = _der(4, secret)
        key = _der(0x30, _integer(b"\1"), key) if self._ecdsa else key
        der = _der(0x30, _integer(b"\0"), self._algorithm, _der(4, key))
        return self._key("d2i_AutoPrivateKey", der)

    def _public(self, public):
        return self._key("d2i_PUBKEY", _der(0x30, self._algorithm, _der(3, b"\0", public)))

    def _start(self, function, key):
        context = self._new("EVP_MD_CTX_new", "EVP_MD_CTX")
        assert function(context, None, b"SHA384" if self._ecdsa else None, None, None, key, None)
        return context

    def public(self, secret):
        out, size = create_string_buffer(128), c_size_t()
        get = self._lib.EVP_PKEY_get_octet_string_param
        assert get(self._secret(secret), b"pub", out, c_size_t(128), byref(size)) == 1
        return out.raw[: size.value]

    def sign(self, secret, message):
        context = self._start(self._lib.EVP_DigestSignInit_ex, self._secret(secret))
        out, size = create_string_buffer(128), c_size_t(128)
        length = c_size_t(len(message))
        assert self._lib.EVP_DigestSign(context, out, byref(size), message, length) == 1
        signature = out.raw[: size.value]
        if not self._ecdsa:
            return signature
        r_end = 4 + signature[3]
        halves = signature[4:r_end], signature[r_end + 2 :]
        return b"".join(int.from_bytes(half).to_bytes(48) for half in halves)

    def verify(self, public, signature, message):
        if self._ecdsa:
            signature = _der(0x30, _integer(signature[:48]), _integer(signature[48:]))
        context = self._start(self._lib.EVP_DigestVerifyInit_ex, self._public(public))
        sizes = c_size_t(len(signature)), c_size_t(len(message))
        return self._lib.EVP_DigestVerify(context, signature, sizes[0], message, sizes[1]) == 1

    def agree(self, secret, peer):
        context = self._new("EVP_PKEY_CTX_new", "EVP_PKEY_CTX", self._secret(secret), None)
        out, size = create_string_buffer(48), c_size_t(48)
        assert self._lib.EVP_PKEY_derive_init(context) == 1
        assert self._lib.EVP_PKEY_derive_set_peer(context, self._public(peer)) == 1
        assert self._lib.EVP_PKEY_derive(context, out, byref(size)) == 1
        return out.raw
