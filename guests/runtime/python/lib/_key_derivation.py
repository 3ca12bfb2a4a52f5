"""The function of `hashlib` that CPython has only from OpenSSL, and that courses on passwords use."""

from itertools import count


def pbkdf2_hmac(hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None) -> bytes:
    """PBKDF2, as RFC 8018 defines it."""
    import hmac

    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    if dklen is not None and dklen < 1:
        raise ValueError("key length must be greater than 0.")
    keyed = hmac.new(bytes(memoryview(password)), digestmod=hash_name)
    length = dklen or keyed.digest_size
    key = b""
    for number in count(1):
        if len(key) >= length:
            break
        link = bytes(memoryview(salt)) + number.to_bytes(4)
        block = 0
        for _ in range(iterations):
            mac = keyed.copy()
            mac.update(link)
            link = mac.digest()
            block ^= int.from_bytes(link)
        key += block.to_bytes(keyed.digest_size)
    return key[:length]
