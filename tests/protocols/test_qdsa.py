import random

from protocols.programs import KUMMER, QDSA, on
from protocols.qdsa_model import model_of, number

SECRET, MESSAGE = bytes(range(32)), b"message"


def _verdicts(program, public, signature, message=MESSAGE):
    """From each kind of verification that the program has."""
    commands = ["verify"] if program.name in KUMMER else ["verify", "verify-up-to-sign"]
    return {program.verify(public, signature, message, command) for command in commands}


@on(*QDSA)
def test_keys_and_signatures_are_the_models(program):
    model, rng, parities = model_of(program), random.Random(1), set()
    for size in range(0, 400, 50):
        secret, message = rng.randbytes(32), rng.randbytes(size)
        public, signature = model.public(secret), model.sign(secret, message)
        assert program.public(secret) == public
        assert program.sign(secret, message) == signature
        assert _verdicts(program, public, signature, message) == {True}
        parities.add(signature[model.size] % 2)
    assert parities == {0, 1}


@on("qdsa_curve25519")
def test_only_unequivocal_verification_refuses_the_negated_s(program):
    model = model_of(program)
    public, signature = model.public(SECRET), model.sign(SECRET, MESSAGE)
    negated = model.signature(signature[:32], model.order - number(signature[32:]))
    assert program.verify(public, negated, MESSAGE, "verify-up-to-sign")
    assert not program.verify(public, negated, MESSAGE)


@on(*KUMMER)
def test_a_clamped_nonce_as_in_the_paper_verifies_and_an_odd_one_does_not(program):
    model = model_of(program)
    public, r = model.public(SECRET), model.clamp(SECRET)
    assert program.verify(public, model.sign(SECRET, MESSAGE, r), MESSAGE)
    for odd in range(r + 1, r + 9, 2):
        assert not program.verify(public, model.sign(SECRET, MESSAGE, odd), MESSAGE)


@on(*QDSA)
def test_s_must_be_below_the_order(program):
    model = model_of(program)
    public = model.public(SECRET)
    # On one line the order is just below 2^248, so no valid s leaves room to add it.
    for r in range(2, 10, 2):
        signature = model.sign(SECRET, MESSAGE, r)
        s = number(signature[model.size :])
        for large in (s + model.order, model.order, 256**model.order_size - 1):
            if large < 256**model.order_size:
                altered = model.signature(signature[: model.size], large)
                assert _verdicts(program, public, altered) == {False}


@on(*QDSA)
def test_r_must_be_canonical(program):
    model = model_of(program)
    x = number(model.encode(model.times(6, model.base)))
    for value, verdict in ((x, True), (x + model.p, False)):
        signature = model.sign(SECRET, MESSAGE, 6, model.field_bytes(value))
        assert _verdicts(program, model.public(SECRET), signature) == {verdict}


@on(*KUMMER)
def test_a_key_must_be_canonical(program):
    model = model_of(program)
    commitment, x = model.encode(model.times(6, model.base)), number(model.public(SECRET))
    for value, verdict in ((x, True), (x + model.p, False)):
        public = model.field_bytes(value)
        s = 6 - model.challenge(commitment + public + MESSAGE) * model.scalar(SECRET)
        signature = model.signature(commitment, s % model.order)
        assert program.verify(public, signature, MESSAGE) == verdict


@on(*QDSA)
def test_nobody_can_sign_for_a_key_of_small_order(program):
    """The forger guesses h Q, and tries messages until the guess is right."""
    model = model_of(program)
    cofactor, start = model.curve.orders.cofactor, model.times(6, model.base)
    for key in model.small_points():
        for guess in (0, 1) if program.name not in KUMMER else (0,):
            public = model.encode_key(key)
            commitment = model.encode(model.add(start, model.times(guess, key)))
            messages = (b"%d" % n for n in range(1000))
            message = next(
                m for m in messages if model.challenge(commitment + public + m) % cofactor == guess
            )
            assert _verdicts(program, public, model.signature(commitment, 6), message) == {False}


@on(*QDSA)
def test_degenerate_summands_are_refused(program):
    """s = 0 and s = -1 need no secret. s = h d makes the summands equal, and s = -h d opposite."""
    model = model_of(program)
    public, d = model.public(SECRET), model.scalar(SECRET)
    for commitment in {model.encode(None), model.field_bytes(0), model.encode(model.base)}:
        hd = model.challenge(commitment + public + MESSAGE) * d
        for s in (0, -1, hd, -hd):
            signature = model.signature(commitment, s % model.order)
            assert _verdicts(program, public, signature) == {False}


@on(*QDSA)
def test_keys_on_the_twist_are_refused(program):
    model = model_of(program)
    commitment = model.encode(model.times(6, model.base))
    for x in [x for x in range(2, 30) if not model.lift(x)][:3]:
        for s in (0, 6):
            public = model.encode((x, 0))
            assert _verdicts(program, public, model.signature(commitment, s)) == {False}
