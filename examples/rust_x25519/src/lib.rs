//! X25519, over sources that Limbwright generated.

use std::ffi::c_int;

pub type Key = [u8; 32];

extern "C" {
    fn curve25519_scalarmult(out: *mut u8, scalar: *const u8, point: *const u8) -> c_int;
    fn curve25519_scalarmult_base(out: *mut u8, scalar: *const u8) -> c_int;
}

pub fn public_key(secret: &Key) -> Key {
    let mut public = [0; 32];
    // SAFETY: each array has the 32 bytes that curve25519.h asks for.
    unsafe { curve25519_scalarmult_base(public.as_mut_ptr(), secret.as_ptr()) };
    public
}

/// `None` if the peer's key has low order.
pub fn shared_secret(secret: &Key, peer: &Key) -> Option<Key> {
    let mut shared = [0; 32];
    // SAFETY: each array has the 32 bytes that curve25519.h asks for.
    let status =
        unsafe { curve25519_scalarmult(shared.as_mut_ptr(), secret.as_ptr(), peer.as_ptr()) };
    (status == 0).then_some(shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(hex: &str) -> Key {
        std::array::from_fn(|i| u8::from_str_radix(&hex[2 * i..2 * i + 2], 16).unwrap())
    }

    #[test]
    fn the_exchange_of_rfc_7748() {
        let alice = key("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
        let bob = key("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
        let shared = key("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
        assert_eq!(shared_secret(&alice, &public_key(&bob)), Some(shared));
        assert_eq!(shared_secret(&bob, &public_key(&alice)), Some(shared));
    }

    #[test]
    fn a_key_of_low_order_is_refused() {
        assert_eq!(shared_secret(&[7; 32], &[0; 32]), None);
    }
}
