def schedule(code, registers):
    return list(code)
